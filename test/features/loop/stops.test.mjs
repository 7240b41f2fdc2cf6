import {expect} from 'vitest'
import {LineSearch} from '../../../src/features/loop/line-search.ts'
import {test} from '../../support/fixtures.mjs'

const LOOP = ['loop', 'tidy up', '--until', 'FINISHED', '--every', '1ms', '--json']

test('rounds that say the same and change nothing stop the loop', async ({world, model}) => {
  model.otherwise = {text: 'Nothing to do.'}
  const run = await world.cc(LOOP)
  expect(run.code).toBe(1)
  expect(run.json).toMatchObject({stopped_by: 'no_progress', iterations: 5})
})

test('a loop with a limit runs to it', async ({world, model}) => {
  model.otherwise = {text: 'Nothing to do.'}
  expect((await world.cc([...LOOP, '-n', '7'])).json.stopped_by).toBe('max_iterations')
})

test('a loop goes on while files change', async ({world, model}) => {
  model.otherwise = () => {
    world.write('count', String(model.requests.length))
    return {text: model.requests.length < 7 ? 'Tidied.' : 'FINISHED'}
  }
  expect((await world.cc(LOOP)).json.stopped_by).toBe('until')
})

test('loop list shows the saved loops and asks no model', async ({world, model}) => {
  await world.cc(['loop', '--save', 'build', '-n', '1', '--', 'true'])
  const run = await world.cc(['loop', 'list', '--json'])
  expect(run.json).toMatchObject([{name: 'build', command: ['true'], iterations: 1}])
  expect(model.requests).toHaveLength(0)
})

test.for([
  ['x\nREADY = false\nNOT READY\nxxxxxxxxxxxxxxxxxxxxxxxxREADY\n', false],
  ['a long line before it\nREADY\nand a long line after it\n', true],
  ['x\nREADY', true],
])('--until sees whole lines of %j, wherever they are cut', ([text, expected]) => {
  for (let size = 1; size <= text.length; size++)
    for (const kept of [5, 6, 7, 8]) {
      const search = new LineSearch(/^READY$/m, kept)
      for (let at = 0; at < text.length; at += size) search.add(text.slice(at, at + size), 'stdout')
      expect(search.finish(), `pieces of ${size}, ${kept} kept`).toBe(expected)
    }
})

test.for([
  ['Round #: nothing to do.', 'no_progress'],
  ['As of 10:00:0#, all passes in 1.#s.', 'no_progress'],
  ['The import is at #%.', 'until'],
])('a loop whose rounds say %j is stopped by %s', async ([text, reason], {world, model}) => {
  model.otherwise = () => ({text: model.requests.length < 7 ? text.replaceAll('#', model.requests.length) : 'FINISHED'})
  expect((await world.cc(LOOP)).json.stopped_by).toBe(reason)
})
