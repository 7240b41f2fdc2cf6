import fs from 'node:fs'
import {expect, vi} from 'vitest'
import {createCheckpointer} from '../../../src/engine/checkpoints/checkpointer.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {folderKey} from '../../../src/platform/paths.ts'
import {call, test} from '../../support/fixtures.mjs'
import {ROOT} from '../../support/world.mjs'
import {checkpoint, pictureOf, projectOf, storeOf} from './disk.mjs'

const ids = async (world) => (await checkpoint(world, 'list')).json.map(({id}) => id)
const write = (file_path, content) => call('write_file', {file_path, content})

test('format 1 opens and restores, a torn line is passed over, and a newer format is refused', async ({world}) => {
  const store = `${world.ccHome}/checkpoints/${folderKey(world.dir)}`
  fs.cpSync(`${ROOT}/test/fixtures/formats/checkpoints-1`, store, {recursive: true})
  const opened = new Store(projectOf(world))
  const [first] = opened.journal.load().checkpoints
  expect(opened.objects.get(opened.stateAt(first).at('/project/src/a.txt').hash).toString()).toBe('old\n')

  fs.appendFileSync(`${store}/journal.jsonl`, '{"id":"cp00')
  await checkpoint(world, 'create')
  expect(await ids(world)).toEqual(['cp0002', 'cp0001'])
  world.write(`${store}/journal.jsonl`, '{"version":2}\n')
  expect(await checkpoint(world, 'create')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('checkpoint format 2'),
  })
})

test('old checkpoints are pruned with their copies, and ids are never reused', async ({world}) => {
  world.write('a', 'by hand')
  world.initGit()
  await checkpoint(world, 'create')
  await world.agent(
    'go',
    world.fake([write('b', 'only in old ones'), call('delete_file', {file_path: 'b'}), {text: 'ok'}]),
  )
  const journal = `${storeOf(world)}/journal.jsonl`
  world.write(
    journal,
    world
      .read(journal)
      .replace(/"time":"\d+/g, '"time":"2001')
      .replace(/"prunedAt":\d+/, '"prunedAt":1'),
  )
  const copies = () => Object.values(pictureOf(`${storeOf(world)}/objects`)).join()
  expect(copies()).toContain('only in old ones')

  await world.agent('go', world.fake([write('c', '1'), write('d', '2'), {text: 'ok'}]))
  expect(await ids(world)).toEqual(['cp0005', 'cp0004', 'cp0001'])
  expect(copies()).not.toContain('only in old ones')
  await checkpoint(world, 'delete', '5')
  expect((await checkpoint(world, 'prune', '--keep', '1')).json.deleted).toEqual(['cp0001'])
  expect((await checkpoint(world, 'restore', '4', '-f')).json.safety).toBe('cp0006')
  expect(Object.keys(pictureOf(world.dir))).toEqual(['a'])
})

test('a damaged copy stops a restore before it changes anything', async ({world}) => {
  for (const name of ['a', 'b']) world.write(name, `old ${name}`)
  await checkpoint(world, 'create')
  const objects = `${storeOf(world)}/objects`
  world.write(
    `${objects}/${fs.readdirSync(objects).find((name) => world.read(`${objects}/${name}`) === 'old b')}`,
    'rot b',
  )
  for (const name of ['a', 'b']) world.write(name, 'new')
  expect(await checkpoint(world, 'restore', '1', '-f')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No file was changed.*damaged/),
  })
  expect(['a', 'b'].map(world.read)).toEqual(['new', 'new'])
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
