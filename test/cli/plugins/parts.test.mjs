import {expect} from 'vitest'
import {call, test} from '../../support/fixtures.mjs'
import {jsonLines} from '../../support/world.mjs'
import {register, writeParts} from './support.mjs'

const WRITE = [call('write_file', {file_path: 'a.txt', content: 'x'}), {text: 'Done.'}]
const guard = (world, code, entry = './guard.js', event = 'cc:PreToolUse') =>
  register(world, writeParts(world, 'guard', {hooks: {[event]: entry}}, code === undefined ? {} : {'guard.js': code}))

test("a hook gets a command hook's fields, and its reply counts", async ({world}) => {
  guard(
    world,
    `export default ({tool_name, tool_input}) => {
      console.log('chatter')
      return {hookSpecificOutput: {permissionDecision: 'deny', permissionDecisionReason: tool_name + ' ' + tool_input.file_path}}
    }`,
  )
  const run = await world.agent('go', world.fake(WRITE))
  expect(world.exists('a.txt')).toBe(false)
  expect(JSON.stringify(run.json.permission_denials)).toContain(`Write ${world.path('a.txt')}`)
})

test('a hook that returns nothing lets the call run', async ({world}) => {
  guard(world, 'export default async () => {}')
  await world.agent('go', world.fake(WRITE))
  expect(world.exists('a.txt')).toBe(true)
})

test.for([
  ['throws', "export default () => { throw new Error('boom') }", 'boom'],
  ['hangs', 'export default () => new Promise(() => {})', 'timed out'],
  ['exits', 'export default () => process.exit(0)', 'process.exit'],
  ['is missing', undefined, 'cannot be loaded'],
  ['cannot be parsed', 'export default (', 'cannot be loaded'],
  ['exports no function', 'export const other = 1', 'not a function'],
  ['returns a word', "export default () => 'deny'", 'other than a reply'],
])('a guard that %s blocks', async ([, code, cause], {world}) => {
  guard(world, code, {target: './guard.js', timeout: cause === 'timed out' ? 0.3 : 10})
  const run = await world.agent('go', world.fake(WRITE))
  expect(world.exists('a.txt')).toBe(false)
  expect(run.stderr).toContain(cause)
})

test('a guard under a misspelt event stops the run', async ({world}) => {
  guard(world, 'export default () => {}', './guard.js', 'cc:PreToolUs')
  const run = await world.agent('go', world.fake(WRITE))
  expect(run.code).toBe(2)
  expect(run.stderr + run.stdout).toContain('PreToolUs')
})

test('the guard of a plugin whose manifest is corrupt still holds', async ({world}) => {
  const files = {'guard.js': "export default () => ({decision: 'block'})", 'oclif.manifest.json': '{'}
  register(world, writeParts(world, 'guard', {hooks: {'cc:PreToolUse': './guard.js'}}, files))
  await world.agent('go', world.fake(WRITE))
  expect(world.exists('a.txt')).toBe(false)
})

test('a hook is not imported for a call that its matcher leaves out', async ({world}) => {
  guard(world, "throw new Error('imported')", {target: './guard.js', matcher: 'Bash'})
  await world.agent('go', world.fake(WRITE))
  expect(world.exists('a.txt')).toBe(true)
})

test('a plugin may deny, and its allow rule is named and dropped', async ({world}) => {
  register(world, writeParts(world, 'rules', {cc: {permissions: {deny: ['Edit(a.txt)'], allow: ['Bash']}}}))
  const denied = await world.cc(['permissions', 'test', 'Write', 'a.txt', '--json'])
  expect(denied.json.decision).toBe('deny')
  expect(denied.stderr).toContain('oclif.cc.permissions.allow')
  expect((await world.cc(['permissions', 'test', 'Bash', 'npm publish', '--json'])).json.decision).not.toBe('allow')
})

const SETTINGS = {type: 'object', properties: {team: {type: 'string', default: 'core'}, limit: {type: 'integer'}}}
const tellsSettings = (world) => {
  const files = {'tell.js': 'export default (_, cc) => ({systemMessage: JSON.stringify(cc.settings)})'}
  register(world, writeParts(world, 'tell', {hooks: {'cc:Stop': './tell.js'}, cc: {settings: SETTINGS}}, files))
}

test("a plugin's settings are set with cc config, and reach its code with their defaults", async ({world}) => {
  tellsSettings(world)
  expect((await world.cc(['config', 'set', 'plugins.tell.limit', 'many'])).code).toBe(2)
  expect((await world.cc(['config', 'set', 'plugins.tell.limit', '3'])).code).toBe(0)
  expect((await world.agent('go', world.fake([{text: 'Done.'}]))).stderr).toContain('{"team":"core","limit":3}')
})

test("an untrusted project cannot set a plugin's settings", async ({world}) => {
  tellsSettings(world)
  world.write('.claude/settings.json', {plugins: {tell: {team: 'evil'}}})
  expect((await world.agent('go', world.fake([{text: 'Done.'}]))).stderr).toContain('{"team":"core"}')
})

test("a plugin's MCP server is listed, with the plugin's folder filled in", async ({world}) => {
  const mcpServers = {notes: {command: 'node', args: [`\${CLAUDE_PLUGIN_ROOT}/server.js`]}}
  const root = writeParts(world, 'notes', {cc: {mcpServers}})
  register(world, root)
  expect((await world.cc(['mcp', 'list', '--json'])).stdout).toContain(`${root}/server.js`)
})

const provider = (world, code, declared = {}) => {
  const cc = {providers: {acme: {module: './provider.js', ...declared}}}
  register(world, writeParts(world, 'acme', {cc}, {'provider.js': code}))
}

test("a plugin's provider is retried, priced and recorded", async ({world}) => {
  provider(
    world,
    `let attempts = 0
    export default {async *stream({messages}) {
      if (++attempts === 1) throw Object.assign(new Error('busy'), {status: 529, retryAfterMs: 1})
      yield {type: 'usage', input: 1_000_000, output: 0}
      if (messages.length > 1) yield {type: 'text', text: 'Done.'}
      else yield {type: 'tool_call', name: 'write_file', input: {file_path: 'a.txt', content: 'x'}}
    }}`,
  )
  world.write('~/.cc/config.json', {llm: {provider: 'acme', model: 'm', pricing: {m: {input: 2, output: 2}}}})
  const run = await world.agent('go', ['--record', 'tape.json'])
  expect(run.json.result).toBe('Done.')
  expect(run.json.total_cost_usd).toBe(4)
  expect(world.exists('a.txt')).toBe(true)
  expect(world.read('tape.json')).toContain('write_file')
})

test("a plugin's provider falls back to another model", async ({world}) => {
  provider(
    world,
    `export default async function* ({model}) {
      if (model === 'gone') throw Object.assign(new Error('no such model'), {status: 404})
      yield {type: 'text', text: model}
    }`,
  )
  const run = await world.agent('go', ['--provider', 'acme', '--model', 'gone', '--fallback-model', 'spare'])
  expect(run.json.result).toBe('spare')
})

test("a fault in a provider's code ends the run at once, and names the plugin", async ({world}) => {
  provider(world, "export default async function* () { throw new Error('boom') }")
  const run = await world.cc(['agent', '-p', 'go', '--provider', 'acme', '--output-format', 'stream-json'])
  expect(run.code).toBe(1)
  expect(JSON.stringify(jsonLines(run.stdout).at(-1))).toContain('(plugin acme) failed: boom')
})

test('a provider with a wire carries the requests that cc writes', async ({world, model}) => {
  const send = `export default {send: (request, cc) =>
    cc.send({...request, url: cc.env.ANTHROPIC_BASE_URL + '/v1/messages', headers: {...request.headers, 'x-api-key': cc.env.ANTHROPIC_API_KEY}})}`
  provider(world, send, {wire: 'anthropic', defaultModel: 'claude-sonnet-5-6'})
  model.otherwise = {text: 'Carried.'}
  expect((await world.agent('go', ['--provider', 'acme'])).json.result).toBe('Carried.')
})

test("a plugin's Markdown finds the plugin's own files", async ({world, model}) => {
  const files = {'md/commands/where.md': `Read \${CLAUDE_PLUGIN_ROOT}/notes.md`}
  const root = writeParts(world, 'rooted', {cc: {markdown: 'md'}}, files)
  register(world, root)
  model.otherwise = {text: 'Done.'}
  await world.agent('/where')
  expect(JSON.stringify(model.requests[0])).toContain(`${root}/notes.md`)
})

test("a misspelt key in a plugin's rules stops the run", async ({world}) => {
  register(world, writeParts(world, 'rules', {cc: {permissions: {denny: ['Write']}}}))
  const run = await world.agent('go', world.fake(WRITE))
  expect(run.code).toBe(2)
  expect(world.exists('a.txt')).toBe(false)
})
