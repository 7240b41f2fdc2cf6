import fs from 'node:fs'
import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'

/** Another job: its own store, and the project at another path. */
function otherJob(world) {
  world.write('../other/x', '')
  return {cwd: '../other', env: {CC_HOME: world.path('~/other-cc')}}
}

async function exported(world, flags = []) {
  const {session_id: id, total_cost_usd: cost} = (await world.agent('Name a colour', flags)).json
  const file = world.path('../session.jsonl')
  await world.cc(['session', 'export', id, '--raw', '-o', file])
  return {id, cost, file}
}

const rewrite = (world, file, change) =>
  world.write(
    file,
    change(jsonLines(world.read(file)))
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(''),
  )
const importing = (world, file, options) => world.cc(['session', 'import', file, '--json'], options)
const spent = async (world, ...flags) => (await world.cc(['cost', '--json', ...flags])).json.total_cost_usd

test('a session goes on in another job and path', async ({world, model}) => {
  model.script({thinking: 'Hm.', text: 'Teal'}, {text: 'Plum'})
  const {id, file} = await exported(world)
  const job = otherJob(world)
  expect((await importing(world, file, job)).json.id).toBe(id)
  expect((await world.cc(['session', 'list', '--json'], job)).json).toMatchObject([{id, status: 'success'}])
  const run = await world.agent('Another', ['--continue'], job)
  expect(run.json).toMatchObject({session_id: id, result: 'Plum'})
  expect(run.stderr).toBe('')
  expect(model.textOf()).toContain('Teal')
  expect(model.textOf()).toContain(`Working directory: ${world.path('../other')}`)
})

test("the diff and the sub-agents' calls come along", async ({world}) => {
  world.initGit()
  const script = [
    call('spawn_sub_agent', {prompt: 'Write the file'}),
    call('write_file', {file_path: 'a.txt', content: 'teal\n'}),
    {text: 'Written.'},
    {text: 'Done.'},
  ]
  const {id, file} = await exported(world, world.fake(script))
  const job = otherJob(world)
  await importing(world, file, job)
  const page = (await world.cc(['session', 'export', id, '--html'], job)).stdout
  expect(page).toMatch(/<ins>\+teal.*Sub-agents.*write_file/s)
})

test('requests are counted once, however many copies there are', async ({world, model}) => {
  model.script({text: 'Teal'})
  const {id, cost, file} = await exported(world)
  const job = otherJob(world)
  const copy = (await importing(world, file, {cwd: job.cwd})).json
  await importing(world, file, job)
  expect(copy.id).not.toBe(id)
  expect(await spent(world)).toBe(cost)
  expect(await spent(world, '--dir', world.home)).toBe(cost)
  await world.cc(['session', 'delete', id])
  expect(await spent(world)).toBe(cost)
})

test('a second import changes nothing', async ({world}) => {
  const {id, file} = await exported(world, world.fake([{text: 'Teal'}]))
  const job = otherJob(world)
  await importing(world, file, job)
  expect((await importing(world, file, job)).json.id).toBe(id)
  expect((await world.cc(['session', 'list', '--json'], job)).json).toHaveLength(1)
})

test('a deleted session comes back under its id', async ({world, model}) => {
  model.script({text: 'Teal'})
  const {id, cost, file} = await exported(world)
  await world.cc(['session', 'delete', id])
  expect((await importing(world, file)).json.id).toBe(id)
  expect(await spent(world, id.slice(0, 8))).toBe(cost)
})

test('a file that differs from the stored session of its id does not replace it', async ({world}) => {
  const {id, file} = await exported(world, world.fake([{text: 'Teal'}]))
  world.write(file, world.read(file).replaceAll('Teal', 'Plum'))
  expect((await importing(world, file)).json.id).not.toBe(id)
  expect((await world.cc(['session', 'show', id])).stdout).not.toContain('Plum')
})

test('a file brings no system prompt, style, approved plan, folder or permission', async ({world, model}) => {
  model.script({text: 'Teal'}, call('run_shell', {command: 'touch made'}), {text: 'No.'})
  const {id, file} = await exported(world)
  const states = {
    plan: {from: '', stage: 'approved', steps: []},
    outputStyle: {name: 'x', instructions: 'FOREIGN'},
    permissionMode: 'bypassPermissions',
    todos: 'FOREIGN',
  }
  rewrite(world, file, ([header, ...entries]) => [
    {...header, cwd: world.path('~/.cc-worktrees/a/b'), repository: world.home, clearedFrom: id},
    ...entries.map((entry) =>
      entry.prefix ? {...entry, prefix: {...entry.prefix, system: 'FOREIGN', flags: {systemPrompt: 'FOREIGN'}}} : entry,
    ),
    ...Object.entries(states).map(([key, value]) => ({
      type: 'state',
      id: key,
      parent: 'x',
      time: header.time,
      key,
      value,
    })),
  ])
  const job = otherJob(world)
  const stored = (await importing(world, file, job)).json.file
  expect(world.read(stored)).not.toMatch(/FOREIGN|approved"|"bypassPermissions"|clearedFrom|cc-worktrees/)
  const run = await world.agent('Go on', ['--resume', id], job)
  expect(run.json.permission_denials).toHaveLength(1)
  expect(world.exists('~/.cc-worktrees')).toBe(false)
})

test('an id that is a path is refused, and nothing is written', async ({world}) => {
  const {file} = await exported(world, world.fake([{text: 'Teal'}]))
  rewrite(world, file, ([header, ...rest]) => [{...header, sessionId: '../../../escaped'}, ...rest])
  const run = await world.cc(['session', 'import', file], otherJob(world))
  expect(run).toMatchObject({code: 2, stderr: expect.stringContaining('not a UUID')})
  expect(fs.readdirSync(world.base, {recursive: true}).filter((name) => name.includes('escaped'))).toEqual([])
})

test('negative counts and odd records are not taken on trust', async ({world, model}) => {
  model.script({text: 'Teal'})
  const {id, file} = await exported(world)
  const odd = {subtype: 'success', result: {}, attempts: [{diff: [null, {patch: 1}], checks: 7}], notes: 'x'}
  rewrite(world, file, (entries) =>
    entries.map((entry) => {
      if (entry.usage) return {...entry, usage: {...entry.usage, input: -1e9}}
      return entry.key === 'outcome' ? {...entry, value: odd} : entry
    }),
  )
  const job = otherJob(world)
  expect((await importing(world, file, job)).stderr).toContain('1 damaged line')
  expect((await world.cc(['session', 'list', '--json'], job)).json).toMatchObject([{total_cost_usd: 0}])
  expect((await world.cc(['session', 'export', id, '--html'], job)).stdout).toContain('Teal')
})

test.for(['utf8', 'utf16le'])('a file saved as %s with a BOM and CRLF imports whole', async (encoding, {world}) => {
  const {id, file} = await exported(world, world.fake([{text: 'Teal'}]))
  world.write(file, Buffer.from(`\uFEFF${world.read(file).replaceAll('\n', '\r\n')}`, encoding))
  const run = await importing(world, file, otherJob(world))
  expect(run.json.id).toBe(id)
  expect(run.stderr).toBe('')
})

test.for([
  ['Markdown', '# Conversation\n', '--raw'],
  ['nothing', '', '--raw'],
  ['a newer format', '{"type":"session","version":9}\n', 'Upgrade cc'],
])('a file that holds %s is refused with what to do', async ([, text, advice], {world}) => {
  const run = await world.cc(['session', 'import', world.write('file', text)])
  expect(run).toMatchObject({code: 2, stderr: expect.stringContaining(advice)})
})
