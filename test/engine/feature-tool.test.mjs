// A tool that a feature registers is known everywhere, with no other edit.
import fs from 'node:fs'
import path from 'node:path'
import {expect, onTestFinished, test} from 'vitest'
import {withToolTable} from '../../scripts/tool-table.mjs'
import {sampleCall} from '../../src/core/sample-call.ts'
import {object, STRING} from '../../src/core/tool-schema.ts'
import {openConversation, openProject} from '../../src/engine/open.ts'
import {lintRules} from '../../src/engine/permissions/lint/index.ts'
import {featureTool, Registry} from '../../src/engine/registry.ts'
import {FEATURES} from '../../src/features/index.ts'
import {setupOf} from '../support/project.mjs'
import {createWorld, ROOT} from '../support/world.mjs'

const appendLine = featureTool({
  name: 'append_line',
  description: 'Add a line to a file.',
  schema: object({line: STRING, target: STRING}),
  family: 'edit',
  fileArgument: 'target',
  subject: ({target}) => target,
  effects: ({target}, {workspace}) => [{kind: 'write', path: path.resolve(workspace.cwd, target)}],
  async run({target, line}, {workspace}) {
    fs.appendFileSync(path.resolve(workspace.cwd, target), `${line}\n`)
    return {text: 'Added.'}
  },
})
const features = [...FEATURES, {name: 'append', tools: [appendLine]}]
const channel = {signal: new AbortController().signal, approver: undefined, emit() {}}

function newWorld(settings = {}) {
  const world = createWorld()
  onTestFinished(world.remove)
  world.write('~/.claude/settings.json', settings)
  return world
}

async function open(world, options = {}) {
  const run = {cwd: world.dir, fake: world.fake([])[1], permissionMode: 'acceptEdits', ...options}
  const conversation = await openConversation(setupOf(world, features), run, () => {})
  onTestFinished(() => conversation.close())
  return conversation
}

const append = async (world, target) => (await open(world)).runTool('append_line', {target, line: 'hi'}, channel)
const offered = async (world, options) => (await (await open(world, options)).offeredTools()).map(({name}) => name)
const projectOf = (world) => openProject(setupOf(world, features), {cwd: world.dir})
const hook = (event, command) => ({hooks: {[event]: [{matcher: 'Edit|Write', hooks: [{type: 'command', command}]}]}})

test('an Edit|Write hook sees a new editing tool as an Edit of its file', async () => {
  const world = newWorld(hook('PostToolUse', 'cat > seen.json'))
  await append(world, 'a.txt')
  expect(JSON.parse(world.read('seen.json'))).toMatchObject({
    tool_name: 'Edit',
    cc_tool_name: 'append_line',
    tool_input: {file_path: world.path('a.txt')},
    tool_response: {filePath: world.path('a.txt'), success: true},
  })
})

test('a hook that changes file_path moves the call of a tool that has another name for it', async () => {
  const updatedInput = {file_path: 'b.txt', target: 'a.txt', line: 'hi'}
  const reply = JSON.stringify({hookSpecificOutput: {hookEventName: 'PreToolUse', updatedInput}})
  const world = newWorld(hook('PreToolUse', `echo '${reply}'`))
  await append(world, 'a.txt')
  expect(world.read('b.txt')).toBe('hi\n')
  expect(world.exists('a.txt')).toBe(false)
})

test.each(['Edit(locked/**)', 'append_line(locked/**)'])('the deny rule %s stops a new editing tool', async (rule) => {
  const {denial} = await append(newWorld({permissions: {deny: [rule]}}), 'locked/a.txt')
  expect(denial.reason).toContain(rule)
})

test('--allowed-tools offers a new editing tool under Edit, and not under Read', async () => {
  expect(await offered(newWorld(), {allowedTools: ['Edit']})).toContain('append_line')
  expect(await offered(newWorld(), {allowedTools: ['Read']})).not.toContain('append_line')
})

test("an agent's tools and disallowedTools fields know a new editing tool as Edit", async () => {
  const world = newWorld()
  world.write('~/.claude/agents/writer.md', '---\ntools: Edit\n---\nWrite.')
  world.write('~/.claude/agents/reader.md', '---\ndisallowedTools: MultiEdit\n---\nRead.')
  expect(await offered(world, {agent: 'writer'})).toContain('append_line')
  expect(await offered(world, {agent: 'reader'})).not.toContain('append_line')
})

test('a dry run takes plain text for the file of a tool that has no sample', () => {
  const world = newWorld()
  const {effects} = sampleCall('append_line', 'a.txt', projectOf(world))
  expect(effects).toEqual([{kind: 'write', path: world.path('a.txt')}])
})

test("the lint knows a new tool's name and family", () => {
  const world = newWorld({permissions: {deny: ['Edit(a/**)', 'apend_line'], allow: ['append_line(a/b.txt)']}})
  expect(lintRules(projectOf(world)).problems).toMatchObject([
    {rule: 'apend_line', message: expect.stringContaining('Did you mean append_line?')},
    {rule: 'append_line(a/b.txt)', kind: 'shadowed'},
  ])
})

test("the manual's table gains a row for a new tool", () => {
  const page = withToolTable(fs.readFileSync(path.join(ROOT, 'docs/tools.md'), 'utf8'), new Registry(features).tools)
  expect(page).toContain('| `append_line` | `line`, `target` | Add a line to a file. | `Edit`, `MultiEdit` |')
})

test('two tools of one name are refused', () => {
  expect(() => new Registry([...features, {name: 'again', tools: [appendLine]}])).toThrow('named append_line')
})
