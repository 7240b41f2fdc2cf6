// A feature is one folder and its entry in features/index.ts. This adds one to a copy of the project, and builds it.
import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {afterAll, beforeAll, expect, onTestFinished, test} from 'vitest'
import {createWorld, ROOT} from '../support/world.mjs'

const FEATURE = `
import fs from 'node:fs'
import path from 'node:path'
import {defineSetting} from '../../core/setting.js'
import {object, STRING} from '../../core/tool-schema.js'
import {defineCommand} from '../../engine/commands/index.js'
import {featureTool} from '../../engine/registry.js'

const SIGNATURE = defineSetting({
  key: 'signature', section: 'The conversation', schema: {type: 'string'}, default: 'nobody', description: 'Who signs',
})
const signFile = featureTool({
  name: 'sign_file',
  description: 'Sign a file.',
  schema: object({file_path: STRING}),
  family: 'edit',
  subject: (input) => input.file_path,
  effects: (input, {workspace}) => [{kind: 'write', path: path.resolve(workspace.cwd, input.file_path)}],
  async run(input, {workspace, conversation}) {
    fs.appendFileSync(path.resolve(workspace.cwd, input.file_path), conversation.project.settings.get(SIGNATURE))
    return {text: 'Signed.'}
  },
})
const command = defineCommand({
  name: 'signature',
  description: 'Show who signs',
  examples: ['cc signature'],
  slash: {},
  run: (call) => call.log(call.openProject().settings.get(SIGNATURE)),
})
export const signing = {name: 'signing', settings: [SIGNATURE], tools: [signFile], commands: async () => ({default: [command]})}
`
const BUILD_INPUTS = ['bin', 'docs', 'scripts', 'skills', 'src', 'package.json', 'tsconfig.json']
const copy = createWorld()

beforeAll(() => {
  for (const name of BUILD_INPUTS) fs.cpSync(path.join(ROOT, name), copy.path(name), {recursive: true})
  fs.symlinkSync(path.join(ROOT, 'node_modules'), copy.path('node_modules'))
  copy.write('src/features/signing/index.ts', FEATURE)
  const list = copy.read('src/features/index.ts').replace(/\]\n$/, '  signing,\n]\n')
  copy.write('src/features/index.ts', `import {signing} from './signing/index.js'\n${list}`)
  execFileSync(process.execPath, ['scripts/build.mjs'], {cwd: copy.dir, env: copy.env})
})
afterAll(() => copy.remove())

function worldWith(settings) {
  const world = createWorld(copy.path('bin/run.js'))
  onTestFinished(world.remove)
  world.write('~/.claude/settings.json', {signature: 'Ada', ...settings})
  return world
}

const sign = (world, flags = []) =>
  world.agent('sign it', [
    ...world.fake([{tools: [{name: 'sign_file', input: {file_path: 'a.txt'}}]}, {text: 'ok'}]),
    ...flags,
  ])

test('its tool runs with its setting', async () => {
  const world = worldWith()
  await sign(world, ['--allowed-tools', 'Edit'])
  expect(world.read('a.txt')).toBe('Ada')
})

test('an Edit|Write hook guards its tool', async () => {
  const world = worldWith({
    hooks: {PreToolUse: [{matcher: 'Edit|Write', hooks: [{type: 'command', command: 'exit 2'}]}]},
  })
  const {json} = await sign(world)
  expect(json.permission_denials).toMatchObject([{tool_name: 'sign_file'}])
})

test('permissions test judges its tool by an Edit rule', async () => {
  const world = worldWith({permissions: {deny: ['Edit(*.txt)']}})
  const {json} = await world.cc(['permissions', 'test', 'sign_file', 'a.txt', '--json'])
  expect(json).toMatchObject({decision: 'deny', rule: 'Edit(*.txt)'})
})

test.for([[['signature']], [['agent', '-p', '/signature']]])('its command runs as %j', async ([args]) => {
  expect((await worldWith().cc(args)).stdout).toBe('Ada\n')
})

test.for([[['--help']], [['agent', '-p', '/help']]])('%j lists its command', async ([args]) => {
  expect((await worldWith().cc(args)).stdout).toContain('Show who signs')
})

test.for([
  ['docs/commands.md', 'cc signature'],
  ['docs/slash-reference.md', '/signature'],
  ['docs/settings.md', 'Who signs'],
  ['docs/tools.md', 'sign_file'],
  ['settings.schema.json', 'Who signs'],
])('the build writes it into %s', ([file, text]) => {
  expect(copy.read(file)).toContain(text)
})
