import fs from 'node:fs'
import {expect, vi} from 'vitest'
import {createCheckpointer} from '../../../src/engine/checkpoints/checkpointer.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {folderKey} from '../../../src/platform/paths.ts'
import {call, test} from '../../support/fixtures.mjs'
import {ROOT} from '../../support/world.mjs'
import {isStored, rot} from './damage.mjs'
import {checkpoint, pictureOf, projectOf} from './disk.mjs'

const ids = async (world) => (await checkpoint(world, 'list')).json.map(({id}) => id)
const write = (file_path, content) => call('write_file', {file_path, content})

/** Puts a stored sample in place as this project's store. */
function install(world, fixture) {
  const store = `${world.ccHome}/checkpoints/${folderKey(world.dir)}`
  fs.cpSync(`${ROOT}/test/fixtures/formats/${fixture}`, store, {recursive: true})
  return store
}

function storedText(world, file) {
  const store = new Store(projectOf(world))
  return store.locked(() => store.objects.get(store.stateAt(store.journal.find('1')).at(file).hash).toString())
}

test.for(['checkpoints-1', 'checkpoints-2'])('%s opens, and opens again', async (fixture, {world}) => {
  install(world, fixture)
  expect(await storedText(world, '/project/src/a.txt')).toBe('old\n')
  expect(await storedText(world, '/project/src/a.txt')).toBe('old\n')
})

test('a damaged copy in a store of format 1 does not stop its migration', async ({world}) => {
  const store = install(world, 'checkpoints-1')
  world.write(`${store}/objects/7aa7a5359173d05b63cfd682e3c38487`, 'rot')
  const {json} = await checkpoint(world, 'verify')
  expect(json.damaged).toEqual([{path: '/project/b.txt', checkpoints: ['cp0001']}])
  expect(await storedText(world, '/project/src/a.txt')).toBe('old\n')
})

test.for([
  ['frees', (world) => `${world.ccHome}-worktrees/project/gone`, false],
  ['keeps', (world) => world.path('../on-an-unplugged-disk'), true],
])(
  "a prune %s another folder's store of format 1, by whether it was our worktree",
  async ([, where, stays], {world}) => {
    const store = `${world.ccHome}/checkpoints/${folderKey(where(world))}`
    fs.cpSync(`${ROOT}/test/fixtures/formats/checkpoints-1`, store, {recursive: true})
    const tops = `${store}/objects/3c0e4ef7a143661b92a7143a74fcc054`
    world.write(tops, world.read(tops).replace('/project', where(world)))
    await checkpoint(world, 'prune')
    expect(fs.existsSync(store)).toBe(stays)
  },
)

test('a torn line of the journal is passed over', async ({world}) => {
  fs.appendFileSync(`${install(world, 'checkpoints-2')}/journal.jsonl`, '{"id":"cp00')
  await checkpoint(world, 'create')
  expect(await ids(world)).toEqual(['cp0002', 'cp0001'])
})

test('a newer format is refused', async ({world}) => {
  world.write(`${install(world, 'checkpoints-2')}/journal.jsonl`, '{"version":3}\n')
  const run = await checkpoint(world, 'create')
  expect(run.code).toBe(2)
  expect(run.stderr).toContain('checkpoint format 3')
})

test('a deleted checkpoint takes its copies along, and its id is never reused', async ({world}) => {
  world.write('a', 'kept')
  await checkpoint(world, 'create')
  world.write('a', 'only in the second')
  await checkpoint(world, 'create')
  world.write('a', 'new')
  await checkpoint(world, 'delete', '2')
  expect(isStored(world, 'only in the second')).toBe(false)
  expect((await checkpoint(world, 'restore', '1', '-f')).json.safety).toBe('cp0003')
  expect(world.read('a')).toBe('kept')
})

test('a restore names the file whose copy is damaged, and puts back the others', async ({world}) => {
  for (const name of ['a', 'b']) world.write(name, `old ${name}`)
  await checkpoint(world, 'create')
  rot(world, 'old b')
  for (const name of ['a', 'b']) world.write(name, 'new')
  const run = await checkpoint(world, 'restore', '1', '-f')
  expect(run.code).toBe(1)
  expect(run.json.failed).toEqual([{path: 'b', why: 'its stored copy is damaged'}])
  expect(world.read('a')).toBe('old a')
  expect(world.read('b')).toBe('new')
})

test('on a full disk a restore changes nothing, a call goes on with a warning, and a rollback run stops', async ({
  world,
}) => {
  world.write('a', 'old')
  await checkpoint(world, 'create')
  world.write('a', 'new')
  const full = vi.spyOn(fs, 'appendFileSync').mockImplementation(() => {
    throw Object.assign(new Error('ENOSPC: no space left on device'), {code: 'ENOSPC'})
  })
  try {
    await expect(restore(new Store(projectOf(world)), '1')).rejects.toThrow(/No file was changed.*Free some disk space/)
    const guarded = {label: 'x', effects: [{kind: 'exec', command: 'x'}], warn: vi.fn()}
    const checkpoints = createCheckpointer(projectOf(world), {checkpoint: true})
    for (const result of [1, 2]) expect(await checkpoints.guard(guarded, async () => result)).toBe(result)
    expect(guarded.warn.mock.calls).toEqual([[expect.stringMatching(/cannot be undone.*ENOSPC/)]])
    expect(checkpoints.canRestore(world.path('a'))).toBe(false)
    expect(await checkpoints.summary()).toEqual({checkpoint: null, changedFiles: null})
    const required = createCheckpointer(projectOf(world), {checkpointRequired: true})
    await expect(required.guard(guarded, async () => world.write('a', 'ran'))).rejects.toThrow('not run')
  } finally {
    full.mockRestore()
  }
  expect(world.read('a')).toBe('new')
})

test('a project with too many paths is refused by name', async ({world}) => {
  const listing = vi
    .spyOn(fs, 'readdirSync')
    .mockReturnValue(Array.from({length: 200_001}, (_, index) => String(index)))
  const store = new Store(projectOf(world))
  await expect(store.scan().finally(() => listing.mockRestore())).rejects.toThrow('over 200000 files')
})

test('kill -9 in a restore leaves whole files, and both directions can be finished', async ({world}) => {
  const names = Array.from({length: 400}, (_, index) => `f${1000 + index}`)
  const fill = (text) => names.map((name) => world.write(name, `${text} ${name}`)) && pictureOf(world.dir)
  const old = fill('old')
  await checkpoint(world, 'create')
  const current = fill('new')
  const {child, done} = world.start(['checkpoint', 'restore', '1', '-f'])
  const watcher = fs.watch(world.dir, () => child.kill('SIGKILL'))
  await done
  watcher.close()
  for (const name of names) expect(world.read(name)).toMatch(new RegExp(`^(old|new) ${name}$`))
  await checkpoint(world, 'restore', '2', '-f')
  expect(pictureOf(world.dir)).toEqual(current)
  await checkpoint(world, 'restore', '1', '-f')
  expect(pictureOf(world.dir)).toEqual(old)
})

test('16 agents at once in one project keep the store whole', async ({world}) => {
  world.write('base', 'base')
  world.initGit()
  const runs = Array.from({length: 16}, (_, n) =>
    world.agent('go', world.fake([write(`${n}/a`, `a${n}`), write(`${n}/b`, `b${n}`), {text: 'ok'}])),
  )
  for (const [n, {json, stderr}] of (await Promise.all(runs)).entries()) {
    expect(stderr).toBe('')
    expect(json.changed_files).toEqual(expect.arrayContaining([`${n}/a`, `${n}/b`]))
  }
  const listed = await ids(world)
  expect(new Set(listed).size).toBe(32)
  const store = new Store(projectOf(world))
  for (const id of listed) expect((await restore(store, id)).failures).toEqual([])
  expect(Object.keys(pictureOf(world.dir))).toEqual(['base'])
})
