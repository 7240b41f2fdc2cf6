import fs from 'node:fs'
import {afterEach, beforeEach, expect, test} from 'vitest'
import {createWorld} from '../support/world.mjs'

let world
beforeEach(() => {
  world = createWorld()
})
afterEach(() => world.remove())

test.each([
  ['is missing', () => {}],
  ['is a folder', (file) => fs.mkdirSync(file)],
  ['is a link to nothing', (file) => fs.symlinkSync('gone.json', file)],
  ['is a link to itself', (file) => fs.symlinkSync(file, file)],
  ['is not JSON', (file) => fs.writeFileSync(file, '{"permissions": ')],
])('a named policy file that %s stops the run', async (_, make) => {
  const policy = world.path('~/policy.json')
  make(policy)
  const run = await world.agent('go', world.fake([{text: 'done'}]), {env: {CC_MANAGED_SETTINGS: policy}})
  expect(run.code).toBe(2)
  expect(run.stdout + run.stderr).toContain(policy)
})
