import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'
import {register, writePlugin} from './support.mjs'

const TICKET = `static description = 'Show a ticket'; static slash = true; static tool = true
  static args = {id: Args.string({required: true, description: 'Its id'})}
  static flags = {note: Flags.string(), tag: Flags.string({multiple: true, options: ['a', 'b']}), all: Flags.boolean(), top: Flags.integer()}
  async run() { const {args, flags} = await this.parse(); this.log(JSON.stringify({...args, ...flags})) }`
const tool = (run, options = 'true') => `static tool = ${options}; async run() { ${run} }`

async function install(world, commands, more) {
  register(world, await writePlugin(world, 'desk', commands, more))
  world.write('~/.claude/settings.json', {permissions: {allow: ['team_ticket', 'job']}})
}

/** What the model got for each call. */
async function results(world, calls, flags = []) {
  const script = world.fake([...calls, {text: 'Done.'}])
  const run = await world.cc(['agent', '-p', 'go', '--output-format', 'stream-json', ...script, ...flags])
  return jsonLines(run.stdout)
    .flatMap(({type, message}) => (type === 'user' ? message.content : []))
    .filter(({type}) => type === 'tool_result')
    .map(({content, is_error}) => ({text: content[0]?.text ?? content, isError: is_error}))
}

test("a tool's schema is made from the command's flags and arguments", async ({world, model}) => {
  await install(world, {'team/ticket': TICKET})
  model.otherwise = {text: 'Done.'}
  await world.agent('go')
  const {tools} = model.requests[0].body ?? model.requests[0]
  expect(tools.find(({name}) => name === 'team_ticket')).toMatchObject({
    description: 'Show a ticket',
    input_schema: {
      required: ['id'],
      properties: {
        id: {type: 'string', description: 'Its id'},
        all: {type: 'boolean'},
        tag: {type: 'array', items: {enum: ['a', 'b']}},
      },
    },
  })
})

test("the model's values stay values, however much they look like flags", async ({world}) => {
  await install(world, {'team/ticket': TICKET})
  const input = {id: '--all', note: '-x=1 $(id)', tag: ['a', 'b'], top: 3}
  const [{text}] = await results(world, [call('team_ticket', input)])
  expect(JSON.parse(text)).toEqual(input)
})

test('a tool that no rule names is refused in an unattended run', async ({world}) => {
  await install(world, {other: tool("require('fs').writeFileSync('a.txt', 'x')")})
  const run = await world.agent('go', [
    ...world.fake([call('other'), {text: 'Done.'}]),
    '--permission-mode',
    'acceptEdits',
  ])
  expect(run.json.permission_denials[0].tool_name).toBe('other')
  expect(world.exists('a.txt')).toBe(false)
})

test('what a tool writes is undone with the run', async ({world}) => {
  await install(world, {job: tool("require('fs').writeFileSync('a.txt', 'new')")})
  world.write('a.txt', 'old')
  const flags = ['--verify', 'grep -q old a.txt', '--verify-attempts', '1', '--rollback-on-failure']
  const run = await world.agent('go', [...world.fake([call('job'), {text: 'Done.'}]), ...flags])
  expect(run.json.subtype).toContain('verification')
  expect(world.read('a.txt')).toBe('old')
})

test('plan mode takes only a read-only tool', async ({world}) => {
  await install(world, {job: tool("return 'wrote'"), 'team/ticket': tool('return {open: 2}', '{readOnly: true}')})
  const [job, ticket] = await results(world, [call('job'), call('team_ticket')], ['--permission-mode', 'plan'])
  expect(job.isError).toBe(true)
  expect(ticket.text).toBe('{"open":2}')
})

test.for([
  ['throws', "this.log('so far'); throw new Error('boom')", 'so far\njob (plugin desk): boom'],
  ['exits', 'process.exit(3)', 'failed with status 3'],
  ['hangs', 'await new Promise((done) => setTimeout(done, 1e6))', 'timed out after 1 s'],
])('a tool that %s gives the model an error, and the run goes on', async ([, run, expected], {world}) => {
  await install(world, {job: tool(run, '{timeout: 1}')})
  const [result] = await results(world, [call('job')])
  expect(result).toEqual({text: expect.stringContaining(expected), isError: true})
})

test("a tool cannot take a built-in tool's name in rules", async ({world}) => {
  await install(world, {read: tool('')})
  const run = await world.agent('go', world.fake([{text: 'Done.'}]))
  expect(run.stderr).toContain('The tool read of the plugin desk is not offered')
})

test('a command reads its settings in the shell too', async ({world}) => {
  const oclif = {cc: {settings: {team: {type: 'string', default: 'core'}}}}
  await install(world, {job: tool('this.log(this.ccContext.settings.team)')}, {oclif})
  expect((await world.cc(['job'])).stdout).toBe('core\n')
})
