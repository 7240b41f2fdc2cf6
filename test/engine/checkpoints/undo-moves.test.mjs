import fs from 'node:fs'
import {expect} from 'vitest'
import {MAX_FILE_BYTES} from '../../../src/engine/checkpoints/limits.ts'
import {restore} from '../../../src/engine/checkpoints/restore.ts'
import {Store} from '../../../src/engine/checkpoints/store.ts'
import {test} from '../../support/fixtures.mjs'
import {pictureOf, projectOf, sh} from './disk.mjs'
import {runIn, settle} from './runs.mjs'

async function project(world) {
  world.write('.gitignore', '/app/uploads/\n.env\n*.log\nout/\n')
  for (const name of ['app/x.js', 'app/uploads/photo', '.env', 'config', 'a.log', 'b.log', 'out/data'])
    world.write(name, `the only ${name}`)
  world.initGit()
  sh(world, 'git init -q --template= nested && echo inner > nested/file')
  await settle()
  return pictureOf(world.dir)
}

const WAYS = {
  rollback: (run) => run.rollBack(),
  restore: (_run, world) => restore(new Store(projectOf(world)), '1'),
}
const MOVES = [
  ['mv app server'],
  ['mv app server', 'mkdir src && mv server src/api'],
  ['mv app server && ln -s server app'],
  ['mv app server && echo file > app'],
  ['mv .env env.bak'],
  ['mv .env config'],
  ['mv .env out/'],
  ['mv b.log c.log && mv a.log b.log'],
  ['mv nested vendor'],
  ['mv app/x.js y.js && echo more >> y.js'],
]

test.for(Object.keys(WAYS).flatMap((way) => MOVES.map((commands) => ({way, commands}))))(
  'a $way takes back $commands',
  async ({way, commands}, {world}) => {
    const before = await project(world)
    const run = runIn(world)
    for (const command of commands) await run.shell(command)
    await WAYS[way](run, world)
    expect(pictureOf(world.dir)).toEqual(before)
  },
)

test.for(
  Object.keys(WAYS).flatMap((way) => [
    {way, command: 'mv out/data data', kept: 'data'},
    {way, command: 'mv out/data config', kept: 'config'},
    {way, command: 'cp -r app server && rm -r app', kept: 'server/uploads/photo'},
    {way, command: 'gzip a.log', kept: 'a.log.gz'},
    {way, command: 'mv .env env.bak && echo new > .env', kept: 'env.bak'},
  ]),
)('a $way of "$command" leaves and names $kept', async ({way, command, kept}, {world}) => {
  await project(world)
  const run = runIn(world)
  await run.shell(command)
  const bytes = world.read(kept)
  const {left} = await WAYS[way](run, world)
  expect(world.read(kept)).toBe(bytes)
  expect(left.map(({path}) => world.path(path))).toContain(world.path(kept))
})

test('a file too large to capture is moved back', async ({world}) => {
  fs.truncateSync(world.write('data/big', ''), MAX_FILE_BYTES + 1)
  const run = runIn(world)
  await run.shell('mv data archive')
  expect((await run.rollBack()).restored).toEqual(['data/big'])
  expect(fs.readdirSync(world.dir)).toEqual(['data'])
  expect(fs.statSync(world.path('data/big')).size).toBe(MAX_FILE_BYTES + 1)
})

test("a file tool's edits to an ignored file are undone on both sides of a move", async ({world}) => {
  const before = await project(world)
  const run = runIn(world)
  await run.write('app/uploads/photo', 'first edit')
  await run.shell('mv app server')
  await run.write('server/uploads/photo', 'second edit')
  await run.rollBack()
  expect(pictureOf(world.dir)).toEqual(before)
})

test('a move is made again by a redo, and taken back again by the next undo', async ({world}) => {
  const before = await project(world)
  const run = runIn(world)
  await run.shell('mv app server && mv .env config')
  const after = pictureOf(world.dir)
  await run.undo()
  await run.redo()
  expect(pictureOf(world.dir)).toEqual(after)
  await run.undo()
  expect(pictureOf(world.dir)).toEqual(before)
})

test("a person's move of an ignored file is not taken back", async ({world}) => {
  await project(world)
  const run = runIn(world)
  await run.shell('echo 1 > new')
  sh(world, 'mv a.log mine.log')
  await run.shell('echo 2 > new')
  await run.rollBack()
  expect(world.exists('mine.log')).toBe(true)
})

test.for([
  ['git init -q made && echo new > made/file', 'made', /new.*nested repository/],
  ['echo edit >> nested/file', 'nested', /changed.*nested repository/],
  ['echo edit >> .env', '.env', /changed.*ignored/],
  ['rm -r out', 'out', /removed/],
])('a rollback of "%s" names what it could not undo', async ([command, path, why], {world}) => {
  await project(world)
  const run = runIn(world)
  await run.shell(`sleep 0.02; ${command}`)
  expect((await run.rollBack()).left).toEqual([{path, why: expect.stringMatching(why)}])
})
