import fs from 'node:fs'
import {beforeEach, expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {openRepl} from '../../support/terminal.mjs'
import {until} from '../../support/world.mjs'
import {addSubmodule, running} from './support.mjs'

beforeEach(({world}) => {
  world.write('a.txt', 'one\n')
  world.write('.gitignore', 'node_modules/\n.env\n')
  world.initGit()
})

const inWorktree = async (world, lines, flags = []) =>
  (await world.agent('go', ['--worktree', ...running(world, ...lines), ...flags])).json
const listed = async (world) => (await world.cc(['worktree', 'list', '--json'])).json

test.for([
  [
    'a commit left on a detached HEAD',
    'git checkout -q --detach && git commit -q --allow-empty -m x && git checkout -q -',
  ],
  ['an edit that git was told to ignore', 'git update-index --assume-unchanged a.txt && echo two > a.txt'],
  ['a file inside what --setup made', 'echo x > node_modules/patched.js'],
])('a worktree that holds %s is kept', async ([, line], {world}) => {
  const result = await inWorktree(world, [line], ['--setup', 'mkdir node_modules && touch node_modules/a'])
  expect(result.worktree.branch).toMatch(/^cc\/run-/)
})

test('a worktree has the submodules, and goes if they are only read', async ({world}) => {
  addSubmodule(world)
  const result = await inWorktree(world, ['git status'], ['--verify', 'grep shared lib/shared.txt'])
  expect(result.subtype).toBe('success')
  expect(await listed(world)).toEqual([])
})

test('a missing submodule is named, and work in its folder is kept', async ({world}) => {
  addSubmodule(world)
  world.git('submodule', '-q', 'deinit', 'lib')
  const run = await world.agent('go', ['--worktree', ...running(world, 'echo x > lib/new')])
  expect(run.stderr).toContain('The submodule lib is missing')
  expect(world.read(`${run.json.worktree.path}/lib/new`)).toBe('x\n')
})

test('links, included files and --setup prepare a worktree, and are not work', async ({world}) => {
  world.write('node_modules/dep.js', 'dep')
  world.write('.env', 'A=1')
  world.write('.worktreeinclude', '\uFEFF# local files\r\n.env\r\n')
  world.write('~/.claude/settings.json', {worktree: {symlinkDirectories: ['node_modules']}})
  const result = await inWorktree(
    world,
    [],
    ['--setup', 'touch built', '--verify', 'ls built .env node_modules/dep.js'],
  )
  expect(result.subtype).toBe('success')
  expect(result.worktree).toBeUndefined()
  expect(world.read('node_modules/dep.js')).toBe('dep')
})

test('a failed --setup costs no request and leaves nothing', async ({world, model}) => {
  const run = await world.agent('go', ['--worktree', '--setup', 'echo no such registry; exit 3'])
  expect(run.code).toBe(1)
  expect(run.json.result).toContain('no such registry')
  expect(model.requests).toEqual([])
  expect(world.git('branch', '--list', 'cc/*')).toBe('')
  expect(await listed(world)).toEqual([])
})

test("a failed checkout passes on git's words and leaves nothing", async ({world}) => {
  world.write('.git/hooks/post-checkout', '#!/bin/sh\necho install git-lfs >&2; exit 2', {mode: 0o755})
  expect((await inWorktree(world, [])).result).toContain('install git-lfs')
  expect(world.git('branch', '--list', 'cc/*')).toBe('')
})

test.for([['--continue'], ['--continue', '--worktree'], ['--resume']])(
  "%j goes on in the session's worktree",
  async (flags, {world}) => {
    const first = await inWorktree(world, ['touch first'])
    const id = flags.includes('--resume') ? [first.session_id] : []
    const {json} = await world.agent('more', [...flags, ...id, ...running(world, 'touch later')])
    expect(json).toMatchObject({session_id: first.session_id, worktree: first.worktree})
    expect(world.exists(`${first.worktree.path}/later`)).toBe(true)
  },
)

test('a session whose worktree was removed gets it again, and never the main checkout', async ({world}) => {
  await inWorktree(world, [])
  const {json} = await world.agent('now change it', ['--continue', ...running(world, 'touch later')])
  expect(world.exists(`${json.worktree.path}/later`)).toBe(true)
  expect(world.exists('later')).toBe(false)
})

test("/resume enters a session's worktree, and leaves it for a session that has none", async ({world}) => {
  const plain = (await world.agent('plain', running(world))).json
  const {session_id, worktree} = await inWorktree(world, ['touch first'])
  const terminal = await openRepl(world, running(world))
  for (const line of [`/resume ${session_id}`, '! touch inside', `/resume ${plain.session_id}`, '! touch outside']) {
    terminal.submit(line)
    await (line.startsWith('!') ? terminal.idle() : terminal.waitFor(`Resumed ${line.slice(8, 16)}`))
  }
  await until(() => world.exists('outside'))
  await terminal.idle()
  terminal.submit('/exit')
  await terminal.ended()
  expect([`${worktree.path}/inside`, 'inside', `${worktree.path}.lock`].map(world.exists)).toEqual([true, false, false])
})

test("a project's sessions include those of a worktree that was kept", async ({world}) => {
  const {session_id} = await inWorktree(world, ['touch first'])
  expect((await world.cc(['session', 'list', '--json'])).stdout).toContain(session_id)
})

test("a project's sessions include a failed run whose worktree was removed, and no other project's do", async ({
  world,
}) => {
  const {session_id} = await inWorktree(world, ['true'], ['--verify', 'false', '--verify-attempts', '1'])
  expect((await world.cc(['worktree', 'list', '--json'])).json).toEqual([])
  expect((await world.cc(['session', 'list', '--json'])).json).toMatchObject([{id: session_id}])
  world.git('init', '--quiet', 'other')
  expect((await world.cc(['session', 'list', '--json'], {cwd: world.path('other')})).json).toEqual([])
})

const ROLLING_BACK = ['--verify', 'false', '--verify-attempts', '1', '--rollback-on-failure']

test('a worktree is kept for the attempt that a rollback took back', async ({world}) => {
  const {worktree, rollback} = await inWorktree(world, ['echo attempt > a.txt'], ROLLING_BACK)
  await world.cc(['checkpoint', 'restore', rollback.checkpoint, '--force'], {cwd: worktree.path})
  expect([world.read(`${worktree.path}/a.txt`), world.read('a.txt')]).toEqual(['attempt\n', 'one\n'])
})

test('a rollback names no checkpoint of a worktree that is removed', async ({world}) => {
  const {worktree, rollback} = await inWorktree(world, ['touch b && rm b'], ROLLING_BACK)
  expect([worktree, rollback.checkpoint]).toEqual([undefined, null])
})

test('prune removes merged work only', async ({world}) => {
  const merged = await inWorktree(world, ['echo b > b && git add b && git commit -qm b'])
  const unmerged = await inWorktree(world, ['echo c > c && git add c && git commit -qm c'])
  const uncommitted = await inWorktree(world, ['touch d'])
  world.git('commit', '-q', '--allow-empty', '-m', 'Meanwhile')
  world.git('cherry-pick', merged.worktree.branch)
  fs.rmSync(unmerged.worktree.path, {recursive: true})
  const {json} = await world.cc(['worktree', 'prune', '--json'])
  expect(json.removed).toEqual([merged.worktree])
  expect(json.kept.map(({branch}) => branch).sort()).toEqual(
    [unmerged.worktree.branch, uncommitted.worktree.branch].sort(),
  )
})

test("prune --force removes unmerged work, and never the user's own worktree", async ({world}) => {
  await inWorktree(world, ['touch d'])
  world.git('worktree', 'add', '-q', world.path('~/mine'))
  await world.cc(['worktree', 'prune', '--force'])
  expect(world.git('branch', '--list', 'cc/*')).toBe('')
  expect(world.exists('~/mine/a.txt')).toBe(true)
})
