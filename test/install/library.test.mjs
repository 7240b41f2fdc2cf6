// The examples of docs/library.md and the typings, from the packed tarball.
import {execFile} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {promisify} from 'node:util'
import {afterAll, beforeAll, expect} from 'vitest'
import {call, test} from '../support/fixtures.mjs'
import {install, npm, SDK} from '../support/npm.mjs'
import {createWorld, ROOT} from '../support/world.mjs'

const PAGE = fs.readFileSync(path.join(ROOT, 'docs/library.md'), 'utf8')
const EXAMPLES = [...PAGE.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code)
const NOTE = call('write_file', {file_path: 'NOTES.md', content: 'A note'})
const consumer = createWorld()
const node = async (args, {dir, env}) => (await promisify(execFile)(process.execPath, args, {cwd: dir, env})).stdout

beforeAll(() => {
  // A copy is packed, since packing builds, and other tests are using the build.
  const copy = consumer.path('~/copy')
  const {scripts: _, ...manifest} = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'))
  for (const name of manifest.files.filter((entry) => !entry.startsWith('!')))
    fs.cpSync(path.join(ROOT, name), path.join(copy, name), {recursive: true})
  consumer.write(path.join(copy, 'package.json'), manifest)
  install(consumer, [path.join(copy, npm(consumer, ['pack', '--silent'], copy).trim()), SDK])
})
afterAll(() => consumer.remove())

test.for(EXAMPLES.map((code, index) => [index + 1, code]))(
  'example %i runs',
  async ([number, code], {world, model}) => {
    const notes = code.includes('NOTES.md')
    model.script(...(code.includes("'ticket'") ? [call('ticket', {id: 42})] : []), ...(notes ? [NOTE] : []))
    model.otherwise = {text: 'All done.'}
    expect(await node([consumer.write(`example-${number}.mjs`, code)], world)).toContain('All done.')
    expect(world.exists('NOTES.md')).toBe(notes)
    expect(model.resultsOf().filter(({isError}) => isError)).toEqual([])
  },
)

test('CommonJS can require it', async ({world, model}) => {
  model.script({text: 'All done.'})
  const code = "require('cc-agent').run({prompt: 'go'}).then(({result}) => console.log(result))"
  expect(await node([consumer.write('program.cjs', code)], world)).toBe('All done.\n')
})

test('the typings take right options and refuse wrong ones, in ESM and CommonJS', async () => {
  const code = `
    import {openConversation, run, type RunResult} from 'cc-agent'
    export const result: Promise<RunResult> = run({prompt: 'go', maxTurns: 3, addDir: ['a'], jsonSchema: {}})
    export const events = async () => {
      for await (const event of (await openConversation()).send('go')) if (event.type === 'text') return event.text
    }
    // @ts-expect-error
    run({prompt: 'go', maxTurns: 'three'})`
  const files = ['typed.mts', 'typed.cts'].map((name) => consumer.write(name, code))
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022']
  const checked = promisify(execFile)(path.join(ROOT, 'node_modules/.bin/tsc'), [...flags, ...files], {
    cwd: consumer.dir,
    env: consumer.env,
  })
  expect((await checked.catch((error) => error)).stdout).toBe('')
})
