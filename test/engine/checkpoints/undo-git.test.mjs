import {expect} from 'vitest'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {test} from '../../support/fixtures.mjs'
import {pictureOf, projectOf, sh} from './disk.mjs'
import {gitPictureOf, runIn} from './runs.mjs'

/** Branches `main` and `other`, which conflict in `a`. */
function repository(world, setUp = 'true') {
  sh(
    world,
    `git init -q --template= -b main; echo base > a; echo base > b; git add .; git commit -qm base
    git checkout -qb other; echo other > a; echo other > "é c"; git add .; git commit -qm other
    git checkout -q main; echo main > a; git commit -qam main; { ${setUp}; } >/dev/null 2>&1 || true`,
  )
}

const everything = (world) => ({files: pictureOf(world.dir), ...gitPictureOf(world)})
const STASHES = 'for n in 1 2 3; do echo $n > b; git stash; done'
const STAGED = 'echo staged > b; git add b; echo unstaged > b'

test.for([
  ['true', 'git checkout other'],
  ['git pack-refs --all', 'git checkout --detach other'],
  ['git checkout --detach', 'git checkout other'],
  ['true', 'git checkout other && git branch -D main'],
  [STAGED, 'git checkout -b new && git add -A && git commit -m new'],
  [STAGED, 'git reset --hard HEAD~'],
  [STAGED, 'git stash'],
  [STAGED, 'git rm -f b && echo new > b2 && git add b2'],
  [STASHES, 'git stash pop'],
  [STASHES, 'git stash drop stash@{1}'],
  [STASHES, 'git stash clear'],
  ['true', 'git rebase other'],
  ['true', 'git merge other'],
  ['true', 'git cherry-pick other'],
  ['git merge other', 'git merge --abort'],
  ['git merge other', 'echo resolved > a && git add a'],
  ['git rebase other', 'git rebase --abort'],
])('after "%s", an undo of "%s" puts files and git back, and a redo forth', async ([setUp, command], {world}) => {
  repository(world, setUp)
  const before = everything(world)
  const run = runIn(world)
  await run.shell(command)
  const after = everything(world)
  expect((await run.undo()).git).not.toEqual([])
  expect(everything(world)).toEqual(before)
  await run.redo()
  if (!command.includes('reset')) expect(everything(world)).toEqual(after)
})

test('a rebase that the agent aborted can be finished after the undo', async ({world}) => {
  repository(world, 'git rebase other')
  const run = runIn(world)
  await run.shell('git rebase --abort')
  await run.rollBack()
  sh(world, 'echo both > a; git add a; GIT_EDITOR=true git rebase --continue 2>&1')
  expect(world.git('log', '--format=%s', 'main').trim().split('\n')).toEqual(['main', 'other', 'base'])
})

test('a commit stays, and the command that is named takes it back', async ({world}) => {
  repository(world)
  const before = everything(world)
  const run = runIn(world)
  await run.shell('echo new > b && git commit -am new')
  const {git} = await run.rollBack()
  expect(world.git('log', '-1', '--format=%s')).toContain('new')
  sh(world, /git reset \w+/.exec(git.join())[0])
  expect(everything(world)).toEqual(before)
})

test('commits made on a detached HEAD are kept on a branch', async ({world}) => {
  repository(world)
  const run = runIn(world)
  await run.shell('git checkout --detach && git commit --allow-empty -m loose')
  const [, branch] = /kept on branch (\S+)\./.exec((await run.rollBack()).git.join())
  expect(world.git('log', '-1', '--format=%s', branch)).toContain('loose')
  expect(world.git('branch', '--show-current')).toContain('main')
})

test("a person's merge that the agent finished is named, and its conflict markers come back", async ({world}) => {
  repository(world, 'git merge other')
  const run = runIn(world)
  await run.shell('echo resolved > a && git commit -am merged')
  expect((await run.rollBack()).git.join()).toMatch(/merge that was in progress has been finished.*git reset/)
  expect(world.read('a')).toContain('<<<<<<<')
})

test('a branch that a person has switched to since stays, and is named', async ({world}) => {
  repository(world)
  const run = runIn(world)
  await run.shell('git checkout other')
  world.git('checkout', '-qb', 'mine')
  expect((await run.rollBack()).git.join()).toMatch(/moved to branch mine.*git symbolic-ref HEAD.*main/)
  expect(world.git('branch', '--show-current')).toContain('mine')
})

test('what a person staged or stashed between two calls stays', async ({world}) => {
  repository(world)
  const run = runIn(world)
  await run.shell('echo 1 > one && git add one')
  sh(world, 'echo stashed > b; git stash push -q -m mine b; echo mine > mine; git add mine')
  await run.shell('echo 2 > two && git add two')
  await run.rollBack()
  expect(world.git('status', '--short').trim()).toBe('A  mine')
  expect(world.git('stash', 'list')).toContain('mine')
})

test('a stash that holds ignored files is not dropped', async ({world}) => {
  repository(world, 'echo .env > .gitignore; echo secret > .env')
  const run = runIn(world)
  await run.shell('git stash --all')
  expect((await run.rollBack()).git.join()).toContain('stays')
  expect(world.git('show', 'stash^3:.env')).toContain('secret')
})

test('a locked index is reported, and the files still go back', async ({world}) => {
  repository(world)
  const run = runIn(world)
  await run.shell('echo new > b && git add b && touch .git/index.lock')
  expect((await run.rollBack()).git.join()).toMatch(/could not be put back.*index\.lock/)
  expect(world.read('b')).toBe('base\n')
})

test('files staged before the first commit are unstaged', async ({world}) => {
  sh(world, 'git init -q; echo mine > mine')
  const run = runIn(world)
  await run.shell('git add -A')
  await run.rollBack()
  expect(world.git('status', '--short').trim()).toBe('?? mine')
})

test("an undo runs none of the repository's hooks", async ({world}) => {
  repository(world)
  const run = runIn(world)
  await run.shell('git checkout other')
  for (const hook of ['post-index-change', 'reference-transaction'])
    world.write(`.git/hooks/${hook}`, '#!/bin/sh\ntouch ran\n', {mode: 0o755})
  await run.rollBack()
  expect(world.exists('ran')).toBe(false)
})

test('a restore leaves git alone, and says how it differs', async ({world}) => {
  repository(world)
  await runIn(world).shell('git checkout other')
  const {git} = await restore(new Store(projectOf(world)), '1')
  expect(git).toEqual([expect.stringContaining('HEAD is on branch other, and was on branch main')])
  expect(world.git('branch', '--show-current')).toContain('other')
})
