import {createHash} from 'node:crypto'
import fs from 'node:fs'
import {setTimeout as sleep} from 'node:timers/promises'
import {expect, vi} from 'vitest'
import {removeCheckpoints} from '../../../src/engine/checkpoints/prune.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {test} from '../../support/fixtures.mjs'
import {isStored, save, storeBytes, storedFiles} from './damage.mjs'
import {pictureOf, projectOf, sh} from './disk.mjs'

const FILES = 120
const textOf = (n) => `${createHash('sha256').update(String(n)).digest('hex')}\n${'a line of text\n'.repeat(300)}`

/** A clean checkout, whose index is newer than every file. `before` runs ahead of the first commit. */
async function checkout(world, {before = ':', after = 'git gc -q'} = {}) {
  for (let n = 0; n < FILES; n++) world.write(`src/é${n}.txt`, textOf(n))
  world.git('init', '-q', '-b', 'main')
  sh(world, before)
  await sleep(25)
  world.git('add', '-A')
  world.git('commit', '-qm', 'Start')
  sh(world, after)
  return pictureOf(world.dir)
}

async function restored(world) {
  sh(world, 'rm -r src')
  const {failures} = await restore(new Store(projectOf(world)), '1')
  expect(failures).toEqual([])
  return pictureOf(world.dir)
}

test.for([
  ['loose objects', ':'],
  ['a pack', 'git gc -q'],
  ['a pack whose deltas name their bases', 'git -c repack.useDeltaBaseOffset=false repack -adq'],
  ['an index of version 4', 'git gc -q; git update-index --index-version 4'],
])('a clean checkout with %s is not read or copied, and comes back without .git', async ([, after], {world}) => {
  const picture = await checkout(world, {after})
  const read = vi.spyOn(fs, 'readFileSync')
  await save(world)
  const filesRead = read.mock.calls.filter(([file]) => String(file).endsWith('.txt'))
  read.mockRestore()
  expect(filesRead).toEqual([])
  expect(storeBytes(world)).toBeLessThan((FILES * textOf(0).length) / 10)
  sh(world, 'rm -rf .git')
  expect(await restored(world)).toEqual(picture)
})

test('files come back after git has dropped their objects and the store has been pruned', async ({world}) => {
  const picture = await checkout(world)
  const {store} = await save(world)
  sh(world, 'git rm -qr --cached src')
  world.git('commit', '-q', '--amend', '--allow-empty', '-m', 'Empty')
  sh(world, 'git reflog expire --expire=now --all; git gc -q --prune=now')
  await store.locked(() => removeCheckpoints(store, []))
  expect(storedFiles(world).filter((file) => file.endsWith('.idx'))).toEqual([])
  expect(await restored(world)).toEqual(picture)
})

const ROT13 = "git config filter.r.clean 'tr a-z n-za-m'; echo '*.txt filter=r' > .git/info/attributes"

test.for([
  ['a filter that keeps the size', {before: ROT13}],
  ['a filter whose attribute is gone', {before: ROT13, after: 'rm .git/info/attributes'}],
  ['a filter whose program is gone', {before: ROT13, after: 'git config --remove-section filter.r'}],
  [
    'line ends converted under a setting that is gone',
    {before: "printf 'a\\r\\n' > src/crlf; git config core.autocrlf true", after: 'git config core.autocrlf false'},
  ],
  [
    'a change that git is told to overlook',
    {after: 'git update-index --assume-unchanged src/é1.txt; echo x > src/é1.txt'},
  ],
  [
    'a change that keeps size and time',
    {after: 'cp -p src/é1.txt ../t; cat src/é2.txt > src/é1.txt; touch -r ../t src/é1.txt'},
  ],
  ['a missing object', {after: 'rm -f .git/objects/$(git rev-parse :src/é1.txt | sed "s|..|&/|")'}],
  ['an emptied object', {after: 'f=.git/objects/$(git rev-parse :src/é1.txt | sed "s|..|&/|"); chmod u+w $f; : > $f'}],
  ['a damaged index', {after: 'head -c 3000 .git/index > ../i; mv ../i .git/index'}],
])('the exact bytes come back under %s', async ([, steps], {world}) => {
  const picture = await checkout(world, steps)
  await save(world)
  expect(await restored(world)).toEqual(picture)
})

test('a copied checkout, whose index fits no file, is still not copied into the store', async ({world}) => {
  await checkout(world, {after: 'git gc -q; cp -R src again; rm -r src; mv again src'})
  await save(world)
  expect(isStored(world, textOf(1))).toBe(false)
})

test.for([
  ['pack', 'git gc -q', /\/git\/.*\.pack$/],
  ['loose object', ':', /\/loose\/\w{40}$/],
])("a damaged %s of git's is replaced from the files", async ([, after, pattern], {world}) => {
  const picture = await checkout(world, {after})
  await save(world)
  const file = storedFiles(world).find((name) => pattern.test(name))
  fs.chmodSync(file, 0o600)
  fs.writeFileSync(file, fs.readFileSync(file).fill(0, 20))
  await save(world)
  expect(await restored(world)).toEqual(picture)
})

test('a job that writes nothing copies no file of a clean checkout, and its checkpoint restores', async ({world}) => {
  const picture = await checkout(world)
  const {json} = await world.agent('look', world.fake([{text: 'Fine.'}]))
  expect([json.checkpoint, isStored(world, 'a line of text')]).toEqual(['cp0001', false])
  sh(world, 'rm -rf .git; git init -q')
  expect(await restored(world)).toEqual(picture)
})

test('a file that matches an ignore pattern is captured for as long as git tracks it', async ({world}) => {
  await checkout(world, {after: 'echo src/ > .gitignore'})
  const kindOf = async () => (await save(world)).store.latest.at(world.path('src/é1.txt')).kind
  expect(await kindOf()).toBe('file')
  world.git('rm', '-q', '--cached', 'src/é1.txt')
  expect(await kindOf()).toBe('gap')
})
