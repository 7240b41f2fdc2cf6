import {expect} from 'vitest'
import {test} from '../../support/fixtures.mjs'
import {configFlags, httpServer, toolNames} from './support/servers.mjs'

test.for([
  [{}, false],
  [{allow: ['mcp__s']}, true],
  [{allow: ['mcp__s__act']}, true],
  [{allow: ['mcp__s'], ask: ['mcp__s__act']}, false],
])(
  'unattended, under %j, whether a tool of a server is offered is %s',
  async ([permissions, isOffered], {world, model}) => {
    const {url} = await httpServer()
    model.script({text: 'Done.'})
    const run = await world.agent('Go.', [
      ...configFlags({s: {type: 'http', url}}),
      '--settings',
      JSON.stringify({permissions}),
    ])
    expect(toolNames(model).includes('mcp__s__act')).toBe(isOffered)
    expect(run.stderr.includes("cc permissions add allow 'mcp__s'")).toBe(!permissions.allow)
  },
)

test('a tool is offered when a hook could approve it, however its event is spelt', async ({world, model}) => {
  const {url} = await httpServer()
  model.script({text: 'Done.'})
  const hooks = {pre_tool_use: [{hooks: [{type: 'command', command: 'true'}]}]}
  await world.agent('Go.', [...configFlags({s: {type: 'http', url}}), '--settings', JSON.stringify({hooks})])
  expect(toolNames(model)).toContain('mcp__s__act')
})
