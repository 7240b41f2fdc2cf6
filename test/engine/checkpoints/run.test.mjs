import fs from 'node:fs'
import {expect, vi} from 'vitest'
import {createCheckpointer} from '../../../src/engine/checkpoints/checkpointer.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {call, test} from '../../support/fixtures.mjs'
import {checkpoint, pictureOf, projectOf} from './disk.mjs'

const BYPASS = ['--permission-mode', 'bypassPermissions']
const write = (file_path, content) => call('write_file', {file_path, content})
const shell = (command) => call('run_shell', {command})
const DONE = {text: 'Done.'}

test("a run's checkpoint undoes file tools and the shell, in every root and in ignored files", async ({world}) => {
  world.write('.gitignore', 'local.cfg\nout/\n')
  for (const name of ['a', 'gone', 'local.cfg', 'out/kept', '~/lib/b']) world.write(name, 'old')
  world.initGit()
  const before = [world.dir, world.path('~/lib')].map((folder) => pictureOf(folder))
  const script = [
    shell('echo new > a; mv gone moved; echo new > ~/lib/b; echo same > undone'),
    call('read_file', {file_path: 'local.cfg'}),
    write('local.cfg', 'new'),
    write('out/made', 'new'),
    call('delete_file', {file_path: 'undone'}),
    DONE,
  ]
  const {json} = await world.agent('go', [...world.fake(script), ...BYPASS, '--add-dir', world.path('~/lib')])
  expect(json.changed_files).toEqual([world.path('~/lib/b'), 'a', 'gone', 'local.cfg', 'moved', 'out/made'])
  expect((await checkpoint(world, 'list')).json).toHaveLength(4)
  await checkpoint(world, 'restore', json.checkpoint, '--force')
  expect([world.dir, world.path('~/lib')].map((folder) => pictureOf(folder))).toEqual(before)
})

test.for([
  {git: true, flags: [], script: [write('a', '1')], changed: ['a']},
  {git: true, flags: [], script: [], changed: []},
  {git: true, flags: ['--no-checkpoint'], script: [write('a', '1')], changed: null},
  {git: false, flags: [], script: [write('a', '1')], changed: null},
  {git: false, flags: ['--checkpoint'], script: [write('a', '1')], changed: ['a']},
])('git: $git, $flags gives changed_files $changed', async ({git, flags, script, changed}, {world}) => {
  if (git) world.initGit()
  const {json} = await world.agent('go', [...world.fake([...script, DONE]), ...flags])
  expect(json).toMatchObject({changed_files: changed, checkpoint: changed && 'cp0001'})
})

test('a store that cannot be written warns and does not stop the tool', async ({world}) => {
  world.initGit()
  world.write('~/.cc/checkpoints', 'not a folder')
  const {json, stderr} = await world.agent('go', world.fake([write('a', '1'), DONE]))
  expect(json).toMatchObject({subtype: 'success', checkpoint: null, changed_files: null})
  expect([world.read('a'), stderr]).toEqual(['1', expect.stringContaining('No checkpoint could be taken')])
})

test("a burst of file tools lists no folder, and a person's later edit is in the next checkpoint", async ({world}) => {
  for (const name of ['src/a', 'docs/b']) world.write(name, 'old')
  const checkpoints = createCheckpointer(projectOf(world), {checkpoint: true})
  const edit = (text) =>
    checkpoints.guard(
      {label: text, effects: [{kind: 'write', path: world.path('src/a')}], warn: expect.fail},
      async () => world.write('src/a', text),
    )
  vi.useFakeTimers({toFake: ['Date']})
  const listing = vi.spyOn(fs, 'readdirSync')
  try {
    await edit('1')
    listing.mockClear()
    await edit('2')
    expect(listing).not.toHaveBeenCalled()
    world.write('docs/b', 'by hand')
    vi.setSystemTime(Date.now() + 2001)
    await edit('3')
  } finally {
    listing.mockRestore()
    vi.useRealTimers()
  }
  world.write('docs/b', 'later')
  await restore(new Store(projectOf(world)), '3')
  expect(['src/a', 'docs/b'].map(world.read)).toEqual(['2', 'by hand'])
})
