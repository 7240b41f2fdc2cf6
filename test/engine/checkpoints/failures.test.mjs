import fs from 'node:fs'
import {expect, vi} from 'vitest'
import {applyChanges} from '../../../src/engine/checkpoints/apply.ts'
import {createCheckpointer} from '../../../src/engine/checkpoints/checkpointer.ts'
import {MAX_DIFF_BYTES, MAX_FILE_BYTES} from '../../../src/engine/checkpoints/limits.ts'
import {patchOf} from '../../../src/engine/checkpoints/patch.ts'
import {planRestore, restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {undoCalls} from '../../../src/engine/checkpoints/undo.ts'
import {test} from '../../support/fixtures.mjs'
import {rot, save} from './damage.mjs'
import {projectOf, sh, storeOf} from './disk.mjs'

const SHELL = {kind: 'exec', command: ''}

/** A run that has made one call. */
async function afterCall(world, work, effect = SHELL) {
  const checkpoints = createCheckpointer(projectOf(world), {checkpoint: true})
  const warn = vi.fn()
  await checkpoints.guard({label: 'call', effects: [effect], warn}, async () => work())
  return {checkpoints, warn}
}

function grow(world, name) {
  fs.truncateSync(world.path(name), MAX_FILE_BYTES + 1)
}

test('a restore does not write through a folder that became a symlink after it was planned', async ({world}) => {
  world.write('src/a', 'old')
  const {store, checkpoint} = await save(world)
  world.write('src/a', 'new')
  const {changes} = await planRestore(store, checkpoint)
  sh(world, 'mv src ../moved && ln -s ../moved src')
  const failures = applyChanges(changes, store.objects)
  expect(failures).toEqual([{path: world.path('src/a'), why: 'a folder above it is a symlink now'}])
  expect(world.read('../moved/a')).toBe('new')
})

test("ignored files in a folder that took a file's place are kept, and the rest is restored", async ({world}) => {
  sh(world, 'echo "*.log" > .gitignore && printf old > out && printf old > other')
  const {store} = await save(world)
  sh(world, 'rm out && mkdir out && printf kept > out/run.log && printf new > other')
  const {failures} = await restore(store, '1')
  expect(failures).toEqual([{path: world.path('out'), why: expect.stringContaining('not captured')}])
  expect(world.read('out/run.log')).toBe('kept')
  expect(world.read('other')).toBe('old')
})

test('a write that fails in a restore is reported and leaves no temporary file', async ({world}) => {
  world.write('a', 'old')
  const {store, checkpoint} = await save(world)
  world.write('a', 'new')
  const {changes} = await planRestore(store, checkpoint)
  sh(world, 'rm a && mkdir a')
  expect(applyChanges(changes, store.objects).map(({path}) => path)).toEqual([world.path('a')])
  expect(fs.readdirSync(world.dir)).toEqual(['a'])
})

test('a damaged copy of the present is made again, so that the restore can be undone', async ({world}) => {
  world.write('a', 'old')
  await save(world)
  world.write('a', 'new')
  const {store} = await save(world)
  rot(world, 'new')
  const {safety} = await restore(store, '1')
  await restore(store, safety)
  expect(world.read('a')).toBe('new')
})

test('a damaged listing does not stop the next checkpoint', async ({world}) => {
  world.write('a', 'old')
  await save(world)
  rot(world, world.dir)
  const {store} = await save(world)
  world.write('a', 'new')
  await restore(store, '2')
  expect(world.read('a')).toBe('old')
})

test('a journal that names a path in place of a hash cannot reach that file', async ({world}) => {
  await save(world)
  const outside = world.write(`${storeOf(world)}/kept`, 'kept')
  const journal = `${storeOf(world)}/journal.jsonl`
  world.write(journal, world.read(journal).replace(/"snapshot":"\w+"/, '"snapshot":"../kept"'))
  await expect(restore(new Store(projectOf(world)), '1')).rejects.toThrow(/No file was changed.*damaged/)
  expect(world.read(outside)).toBe('kept')
})

test('an undo with a damaged copy names that file, and takes back the others', async ({world}) => {
  sh(world, 'printf "old a" > a && printf "old b" > b')
  const {checkpoints} = await afterCall(world, () => sh(world, 'printf new > a && printf new > b'))
  rot(world, 'old b')
  expect(await checkpoints.undoRun()).toMatchObject({restored: ['a'], skipped: ['b']})
  expect(world.read('a')).toBe('old a')
})

test('an undo names a file that the call grew past the size limit', async ({world}) => {
  world.write('data', 'small')
  const {checkpoints} = await afterCall(world, () => grow(world, 'data'))
  expect(await checkpoints.undoRun()).toMatchObject({restored: [], skipped: ['data']})
})

test('an undo has nothing to say of a file that a person has already put back', async ({world}) => {
  world.write('a', 'old')
  const {checkpoints} = await afterCall(world, () => world.write('a', 'new'))
  world.write('a', 'old')
  expect(await checkpoints.undoRun()).toMatchObject({restored: [], skipped: [], left: []})
})

test('an undo names a call that never finished', async ({world}) => {
  const store = new Store(projectOf(world))
  await store.locked(async () => store.record(await store.scan(), {kind: 'call', label: 'killed'}))
  expect((await undoCalls(store, () => true, {label: 'undo'})).cutOff).toEqual(['cp0001'])
})

test('a file too large to capture is named once in a run', async ({world}) => {
  world.write('data', '')
  grow(world, 'data')
  const effect = {kind: 'write', path: world.path('data')}
  const {checkpoints, warn} = await afterCall(world, () => {}, effect)
  await checkpoints.guard({label: 'again', effects: [effect], warn}, async () => {})
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/Not covered.*data \(too large/s)]])
})

test('a file tool that writes inside .git is told that this is not covered', async ({world}) => {
  world.initGit()
  const {checkpoints, warn} = await afterCall(world, () => {})
  await checkpoints.guard(
    {label: 'edit', effects: [{kind: 'write', path: world.path('.git/config')}], warn},
    async () => {},
  )
  expect(warn.mock.calls).toEqual([[expect.stringContaining('.git/config (out of reach)')]])
})

test('a failed snapshot after a call names the checkpoint that still undoes it', async ({world}) => {
  const append = vi.spyOn(fs, 'appendFileSync')
  const fillDisk = () =>
    append.mockImplementation(() => {
      throw new Error('no space left')
    })
  const {warn} = await afterCall(world, fillDisk).finally(() => append.mockRestore())
  expect(warn.mock.calls).toEqual([[expect.stringContaining('cc checkpoint restore cp0001')]])
})

test('what a hook writes after a file tool is undone with the call', async ({world}) => {
  world.write('~/.claude/settings.json', {hooks: {PostToolUse: [{hooks: [{type: 'command', command: 'true'}]}]}})
  const {checkpoints} = await afterCall(world, () => world.write('a', 'new'), {kind: 'write', path: world.path('a')})
  world.write('formatted', 'by the hook')
  await checkpoints.afterHooks(true)
  expect((await checkpoints.undoRun()).restored).toEqual(['a', 'formatted'])
})

test('a rollback is refused when checkpoints are turned off', ({world}) => {
  const options = {checkpoint: false, checkpointRequired: true}
  expect(() => createCheckpointer(projectOf(world), options)).toThrow('Leave out --no-checkpoint')
})

test.for([
  ['a mode', (world) => sh(world, 'chmod 755 a'), 'Mode of a: 644 -> 755\n'],
  ['binary content', (world) => world.write('a', Buffer.of(0, 1)), 'Binary file a differs\n'],
  ['an empty file', (world) => sh(world, 'rm a'), 'Empty file a was deleted\n'],
  [
    'a large file',
    (world) => world.write('a', 'x'.repeat(MAX_DIFF_BYTES + 1)),
    'File a differs, and is too large to compare\n',
  ],
])('a diff describes a change to %s in one line', async ([, change, text], {world}) => {
  sh(world, ': > a && chmod 644 a')
  const {store, checkpoint} = await save(world)
  change(world)
  const [changed] = store.stateAt(checkpoint).changesTo(await store.scan())
  expect(patchOf(changed, 'a', store.objects)).toBe(text)
})

test('a restore names a file that could not be read, and does not delete it', async ({world}) => {
  const closed = world.write('closed', 'kept')
  const {readFileSync} = fs
  // A mode cannot close a file to root, which CI may run as.
  const read = vi.spyOn(fs, 'readFileSync').mockImplementation((file, ...rest) => {
    if (file === closed) throw Object.assign(new Error('permission denied'), {code: 'EACCES'})
    return readFileSync(file, ...rest)
  })
  const {store} = await save(world).finally(() => read.mockRestore())
  const {uncovered} = await restore(store, '1')
  expect(uncovered).toEqual([{path: closed, why: 'unreadable'}])
  expect(world.read('closed')).toBe('kept')
})

test.for([
  ['inherits the ignore rules above it', 'lib', 'gap'],
  ['that is itself ignored is captured whole', 'vendor', 'file'],
])('a root inside a repository %s', async ([, root, kind], {world}) => {
  world.write('.gitignore', '*.log\nvendor\n')
  const log = world.write(`${root}/run.log`, 'text')
  world.initGit()
  const store = new Store(projectOf(world))
  const snapshot = await store.scanner.scan({folders: [world.path(root)], files: []}, store.latest)
  expect(snapshot.at(log).kind).toBe(kind)
})
