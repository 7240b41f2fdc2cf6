// The action builds cc with npm, so this needs the npm registry.
import fs from 'node:fs'
import {expect} from 'vitest'
import {playJob} from '../support/action.mjs'
import {call, test} from '../support/fixtures.mjs'
import {copyOfThisTree, NPM_ENV} from '../support/npm.mjs'

test('a second job works from the cached build, without npm', async ({world}) => {
  world.write('a.txt', 'needle\n')
  world.initGit()
  const script = [call('search_files', {pattern: 'needle'}), call('write_file', {file_path: 'b', content: 'x'})]
  const inputs = {prompt: 'go', args: world.fake([...script, {text: 'Done.'}]).join(' ')}
  const folder = world.path('~/action')
  expect((await playJob(world, copyOfThisTree(folder), inputs, NPM_ENV)).ran).toContain('Save the build')
  for (const made of [folder, world.path('b')]) fs.rmSync(made, {recursive: true})

  const {ran, outputs} = await playJob(world, copyOfThisTree(folder), inputs)
  expect(ran).toEqual(['Name the build', 'Restore the build', 'Run cc'])
  expect(outputs).toMatchObject({subtype: 'success', 'changed-files': '["b"]'})
  expect(JSON.parse(world.read(outputs['result-file'])).tool_calls.filter((made) => made.is_error)).toEqual([])
})
