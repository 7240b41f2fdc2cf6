import {expect} from 'vitest'
import {test} from '../support/fixtures.mjs'

const GUARD = {hooks: {PreToolUse: [{matcher: 'Write', hooks: [{type: 'command', command: 'exit 2'}]}]}}
const moveToWeb = (world) => world.agent('/cd web', ['--trust', ...world.fake([])])

test('--trust holds after /cd into a package of the same repository', async ({world}) => {
  world.write('.claude/settings.json', GUARD)
  world.write('web/.claude/settings.json', {})
  world.initGit()
  expect((await moveToWeb(world)).json.result).toContain('Now in')
})

test('--trust does not follow /cd into another repository', async ({world}) => {
  world.initGit()
  world.write('web/.claude/settings.json', GUARD)
  world.git('init', 'web')
  const run = await moveToWeb(world)
  expect(run.stdout + run.stderr).toContain('is not trusted and has hooks')
})
