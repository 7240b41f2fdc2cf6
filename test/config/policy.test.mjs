import {execFile} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {promisify} from 'node:util'
import {describe, expect} from 'vitest'
import {test as base, call} from '../support/fixtures.mjs'
import {ROOT} from '../support/world.mjs'

/** `policy(settings)` puts managed settings in force, and gives their file. */
const test = base.extend({
  policy: ({world}, use) =>
    use((settings) => {
      world.env.CC_MANAGED_SETTINGS = world.write('../policy.json', settings)
      return world.env.CC_MANAGED_SETTINGS
    }),
})

const ELSEWHERE = 'http://127.0.0.1:1'

describe('the provider and its URL', () => {
  test.for([
    ['--base-url', ['--base-url', ELSEWHERE], {}],
    ['--provider', ['--provider', 'ollama'], {}],
    ['ANTHROPIC_BASE_URL', [], {ANTHROPIC_BASE_URL: ELSEWHERE}],
    ['CLAUDE_CODE_USE_BEDROCK', [], {CLAUDE_CODE_USE_BEDROCK: '1'}],
  ])('%s is refused, with the policy named', async ([source, flags, env], {world, model, policy}) => {
    const file = policy({llm: {provider: 'anthropic', baseUrl: model.url}})
    const run = await world.cc(['agent', '-p', 'go', ...flags], {env})
    expect(run.code).toBe(2)
    expect(run.stderr).toContain(file)
    expect(run.stderr).toContain(`Drop ${source}`)
    expect(model.requests).toEqual([])
  })

  test('the pinned URL wins over lower settings', async ({world, model, policy}) => {
    policy({llm: {provider: 'anthropic', baseUrl: `${model.url}/v1/`}})
    model.script({text: 'Done.'})
    const lower = JSON.stringify({llm: {provider: 'ollama', baseUrl: ELSEWHERE}})
    const run = await world.agent('go', ['--settings', lower], {env: {ANTHROPIC_BASE_URL: ''}})
    expect(run.json.result).toBe('Done.')
  })

  test('a URL with no provider binds every provider', async ({world, model, policy}) => {
    const file = policy({llm: {baseUrl: model.url}})
    const run = await world.cc(['agent', '-p', 'go', '--provider', 'openai', '--base-url', ELSEWHERE])
    expect(run.code).toBe(2)
    expect(run.stderr).toContain(`${file} pins the URL`)
  })

  test("a URL in the policy's env binds too", async ({world, model, policy}) => {
    const file = policy({env: {ANTHROPIC_BASE_URL: model.url}})
    const run = await world.cc(['agent', '-p', 'go', '--base-url', ELSEWHERE])
    expect(run.stderr).toContain(`${file} pins the URL`)
  })

  test("another cloud's variable is refused by the policy's", async ({world, policy}) => {
    const file = policy({env: {CLAUDE_CODE_USE_BEDROCK: 1}})
    const run = await world.cc(['agent', '-p', 'go'], {env: {CLAUDE_CODE_USE_VERTEX: '1'}})
    expect(run.stderr).toContain(`${file} allows only the provider bedrock, not vertex. Drop CLAUDE_CODE_USE_VERTEX`)
  })

  test('/provider names the policy, and asks for no key', async ({world, model, policy}) => {
    const file = policy({llm: {provider: 'anthropic'}})
    const run = await world.cc(['agent'], {input: '/provider deepseek\n'})
    expect(run.stdout + run.stderr).toContain(`${file} allows only the provider anthropic`)
    expect(model.requests).toEqual([])
  })

  test("a cloud in the policy's env binds the provider", async ({world, model, policy}) => {
    const file = policy({env: {CLAUDE_CODE_USE_VERTEX: 1}})
    const run = await world.cc(['agent', '-p', 'go', '--provider', 'anthropic'])
    expect(run.stderr).toContain(`${file} allows only the provider vertex`)
    expect(model.requests).toEqual([])
  })
})

test.for([
  {llm: {provider: 'anthropic', baseURL: ELSEWHERE}},
  {'llm.baseUrl': ELSEWHERE},
  {provider: 'openai'},
  {llm: {providers: {anthropic: {base_url: ELSEWHERE}}}},
  {CLAUDE_CODE_USE_BEDROCK: '1'},
  {cleanupPeriodDay: 3},
  {availableModel: ['haiku']},
])('the misspelt policy %j stops the run', async (settings, {world, model, policy}) => {
  const file = policy(settings)
  const run = await world.cc(['agent', '-p', 'go'])
  expect(run.code).toBe(2)
  expect(run.stderr).toContain(file)
  expect(model.requests).toEqual([])
})

test('a policy with two env blocks stops the run, since the first would be lost', async ({world, model, policy}) => {
  policy('{"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}, "env": {"TEAM": "search"}}')
  expect((await world.cc(['agent', '-p', 'go'])).stderr).toContain('"env" is set twice')
  expect(model.requests).toEqual([])
})

test("the same slip in a user's settings stops nothing", async ({world, model}) => {
  world.write('~/.claude/settings.json', {llm: {baseURL: ELSEWHERE}})
  model.script({text: 'Done.'})
  expect((await world.agent('go')).json.result).toBe('Done.')
})

describe('a program that uses the library', () => {
  async function refusalOf(world, options) {
    const code = `require(process.argv[1]).run(JSON.parse(process.argv[2])).catch((error) => console.log(error.message))`
    const args = ['-e', code, path.join(ROOT, 'dist/index.js'), JSON.stringify({prompt: 'go', ...options})]
    return (await promisify(execFile)(process.execPath, args, {cwd: world.dir, env: world.env})).stdout
  }

  test('cannot leave the policy out of its env', async ({world, model, policy}) => {
    const env = {...world.env}
    const file = policy({availableModels: ['haiku']})
    expect(await refusalOf(world, {env, model: 'opus', settingSources: []})).toContain(file)
    expect(model.requests).toEqual([])
  })

  test("cannot add a policy that lets a plugin's provider past a pinned URL", async ({world, model, policy}) => {
    const added = world.write('../added.json', {llm: {provider: 'foundry'}})
    const env = {...world.env, CC_MANAGED_SETTINGS: added, ANTHROPIC_FOUNDRY_API_KEY: 'key'}
    const file = policy({llm: {baseUrl: model.url}})
    expect(await refusalOf(world, {env})).toContain(`${file} pins a URL`)
  })
})

describe('availableModels', () => {
  test('a run that names no model gets a listed one', async ({world, model, policy}) => {
    policy({availableModels: ['haiku']})
    model.script({text: 'Done.'})
    await world.agent('go')
    expect(model.requests[0].model).toBe('claude-haiku-5-5')
  })

  test.for([
    ['--model', ['--model', 'opus'], {}],
    ['a fallback', ['--fallback-model', 'opus'], {}],
    ['--retry-with', ['--verify', 'true', '--retry-with', 'opus'], {}],
    ['an alias that points elsewhere', ['--model', 'haiku'], {ANTHROPIC_DEFAULT_HAIKU_MODEL: 'claude-opus-5-6'}],
  ])('%s cannot choose an unlisted model', async ([, flags, env], {world, model, policy}) => {
    const file = policy({availableModels: ['haiku']})
    world.initGit()
    const run = await world.cc(['agent', '-p', 'go', ...flags], {env})
    expect(run.code).toBe(2)
    expect(run.stderr).toContain(`${file} does not list claude-opus-5-6`)
    expect(model.requests).toEqual([])
  })

  test('a sub-agent cannot use an unlisted model', async ({world, model, policy}) => {
    const file = policy({availableModels: ['haiku']})
    world.write('~/.claude/agents/deep.md', '---\nname: deep\ndescription: Thinks\nmodel: opus\n---\nThink.')
    model.script(call('spawn_sub_agent', {subagent_type: 'deep', prompt: 'Think'}), {text: 'Done.'})
    await world.agent('go')
    expect(model.resultsOf()[0].text).toContain(file)
    expect(model.requests.map((request) => request.model)).not.toContain('claude-opus-5-6')
  })

  test('/model keeps the model when the new one is unlisted', async ({world, model, policy}) => {
    const file = policy({availableModels: ['haiku']})
    model.script({text: 'Done.'})
    const run = await world.cc(['agent'], {input: '/model opus\ngo\n'})
    expect(run.stdout + run.stderr).toContain(file)
    expect(model.requests[0].model).toBe('claude-haiku-5-5')
  })

  test('/model offers only listed models', async ({world, model, policy}) => {
    policy({availableModels: ['haiku']})
    const {stdout} = await world.cc(['agent'], {input: '/model\n'})
    expect(stdout).toMatch(/Others: haiku$/m)
    expect(model.requests).toEqual([])
  })

  test.for([{model: 'opus'}, {llm: {fallbackModels: 'opus'}}])(
    'a refusal of %j names the file that holds it',
    async (settings, {world, model, policy}) => {
      policy({availableModels: ['haiku']})
      const own = world.write('~/.claude/settings.json', settings)
      expect((await world.cc(['agent', '-p', 'go'])).stderr).toContain(`the setting in ${own} asks for it`)
      expect(model.requests).toEqual([])
    },
  )

  test.for(['claude-opus-5-6:streamRawPredict#/claude-haiku-5-5', 'claude-opus-5-6-haiku', 'claude-haiku\\..\\x'])(
    '%s does not pass for a haiku',
    async (name, {world, model, policy}) => {
      const file = policy({availableModels: ['haiku']})
      expect((await world.cc(['agent', '-p', 'go', '--model', name])).stderr).toContain(`${file} does not list`)
      expect(model.requests).toEqual([])
    },
  )
})

describe('maxBudgetUsd', () => {
  const FREE = JSON.stringify({llm: {pricing: {'claude-sonnet-5-6': {input: 0, output: 0}}}})

  test.for([
    ['with no flag', []],
    ['against a higher flag', ['--max-budget-usd', '100']],
    ["against the user's own prices", ['--settings', FREE]],
  ])('stops a run %s', async ([, flags], {world, model, policy}) => {
    const file = policy({maxBudgetUsd: 0.01})
    model.script({...call('list_dir', {path: '.'}), usage: {input_tokens: 50_000}}, {text: 'Done.'})
    const run = await world.agent('go', flags)
    expect(run.json.subtype).toBe('error_max_budget_usd')
    expect(run.stdout).toContain(file)
    expect(model.requests).toHaveLength(1)
  })

  test('refuses a model that has no price', async ({world, model, policy}) => {
    const file = policy({maxBudgetUsd: 1})
    const run = await world.cc(['agent', '-p', 'go', '--model', 'mystery', '--max-budget-usd', '0.5'])
    expect(run.code).toBe(2)
    expect(run.stderr).toContain(file)
    expect(model.requests).toEqual([])
  })
})

describe('cleanupPeriodDays', () => {
  async function sessionAged(world, days) {
    const id = (await world.agent('go', world.fake([{text: 'Done.'}]))).json.session_id
    const root = path.join(world.ccHome, 'sessions')
    const file = path.join(root, fs.readdirSync(root)[0], `${id}.jsonl`)
    const then = new Date(Date.now() - days * 86_400_000)
    fs.utimesSync(file, then, then)
    return file
  }

  test('a run deletes only the sessions that are older', async ({world, policy}) => {
    const [old, recent] = [await sessionAged(world, 8), await sessionAged(world, 6)]
    policy({cleanupPeriodDays: 7})
    await sessionAged(world, 0)
    expect(fs.existsSync(old)).toBe(false)
    expect(fs.existsSync(recent)).toBe(true)
  })

  test("the user's setting for Claude Code deletes nothing", async ({world}) => {
    const old = await sessionAged(world, 8)
    world.write('~/.claude/settings.json', {cleanupPeriodDays: 1})
    await sessionAged(world, 0)
    expect(fs.existsSync(old)).toBe(true)
  })
})

test('doctor shows each rule with its file', async ({world, model, policy}) => {
  const llm = {provider: 'anthropic', baseUrl: model.url}
  const file = policy({llm, availableModels: ['haiku'], maxBudgetUsd: 5, cleanupPeriodDays: 30})
  const {checks} = (await world.cc(['doctor', '--offline', '--json'])).json
  expect(checks.filter(({name}) => name === 'policy').map(({detail}) => detail)).toEqual([
    `${file} sets llm, availableModels, maxBudgetUsd, cleanupPeriodDays`,
    `Only the provider anthropic (${file})`,
    `Requests go only to ${model.url} (${file})`,
    `Only these models: haiku (${file})`,
    `A run may spend $5.00 (${file})`,
    `Sessions are kept for 30 days (${file})`,
  ])
})

test.for([
  [{llm: {provider: 'anthropic'}}, 'Any URL may be used'],
  [{env: {ANTHROPIC_BASE_URL: ELSEWHERE}}, 'Any provider may be used'],
])('doctor says what %j leaves open', async ([settings, words], {world, policy}) => {
  policy(settings)
  expect((await world.cc(['doctor', '--offline'])).stdout).toContain(words)
})

test.for([
  ['blockedMarketplaces', {source: 'hostPattern', hostPattern: '('}],
  ['strictKnownMarketplaces', {source: 'pathPattern', pathPattern: '*'}],
  ['deniedMcpServers', {name: 'tracker'}],
])('doctor fails an entry of %s that cannot be read', async ([key, entry], {world, model: _, policy}) => {
  const file = policy({[key]: [entry]})
  const run = await world.cc(['doctor', '--offline'])
  expect([run.code, run.stdout]).toEqual([
    1,
    expect.stringContaining(`${key} in ${file} lists ${JSON.stringify(entry)}`),
  ])
})
