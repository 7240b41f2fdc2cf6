import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'

const spawn = (subagent_type, prompt = 'look') => ({name: 'spawn_sub_agent', input: {prompt, subagent_type}})
const toolsOf = (request) => request.tools.map(({name}) => name)

test('sub-agents run at once, each in its own context, and are paid for with the run', async ({world, model}) => {
  const child = async ({messages}) => {
    await until(() => model.requests.length >= 3)
    return {text: `report on ${messages[0].content.at(-1).text}`}
  }
  model.script({tools: [spawn('explorer', 'A'), spawn('general-purpose', 'B')]}, child, child, {text: 'merged'})
  const {json} = await world.agent('the parent’s secret')
  expect(model.resultsOf().map(({text}) => text)).toEqual([
    expect.stringContaining('report on A'),
    expect.stringContaining('report on B'),
  ])
  expect(model.textOf(1)).not.toContain('secret')
  expect(json).toMatchObject({result: 'merged', usage: {input_tokens: 400}})
})

test('a child gains nothing from its definition, and an explorer changes nothing in any mode', async ({world}) => {
  world.write('~/.claude/agents/bold.md', '---\ndescription: x\npermissionMode: bypassPermissions\n---\nGo.')
  const run = (type, ...flags) =>
    world.agent('go', [
      ...flags,
      ...world.fake([{tools: [spawn(type)]}, call('run_shell', {command: 'touch made'}), {text: 'no'}, {text: 'ok'}]),
    ])
  expect((await run('bold')).json.permission_denials).toHaveLength(1)
  expect((await run('explorer', '--permission-mode', 'bypassPermissions')).json.permission_denials).toHaveLength(1)
  expect(world.exists('made')).toBe(false)
})

test('depth, number and turns are limited over the whole tree', async ({world, model}) => {
  model.otherwise = (request) =>
    toolsOf(request).includes('spawn_sub_agent') ? {tools: [spawn('general')]} : {text: 'leaf'}
  expect((await world.agent('go', ['--max-turns', '6'])).json.subtype).toBe('error_max_turns')
  expect(model.requests.map((request) => toolsOf(request).includes('spawn_sub_agent'))).toEqual([
    true,
    true,
    false,
    true,
    false,
    true,
  ])

  model.otherwise = {text: 'ok'}
  model.script({tools: Array.from({length: 26}, () => spawn('general'))})
  await world.agent('go')
  expect(model.resultsOf().filter(({isError}) => isError)).toEqual([
    {isError: true, text: expect.stringContaining('25 sub-agents')},
  ])
})

test('/agents new writes a definition that cc agents lists and runs with its tools and instructions', async ({
  world,
  model,
}) => {
  await world.agent('/agents new review:security --description "安全: audit" --tools read_file,search_files')
  world.write('.claude/agents/review/security.md', `${world.read('.claude/agents/review/security.md')}\nBe wary.`)
  expect((await world.cc(['agents', 'list', '--json'])).json[0]).toMatchObject({
    name: 'review-security',
    description: '安全: audit',
  })
  model.script({text: 'clean'})
  expect((await world.cc(['agents', 'run', 'review:security', 'audit'])).stdout).toBe('clean\n')
  expect(toolsOf(model.requests[0])).toEqual(expect.arrayContaining(['read_file', 'search_files']))
  expect(toolsOf(model.requests[0])).not.toContain('run_shell')
  expect(JSON.stringify(model.requests[0].system)).toContain('Be wary.')
})
