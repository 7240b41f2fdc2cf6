import {describe, expect} from 'vitest'
import {ownTariff} from '../../../src/engine/pricing/price-table.ts'
import {publishedTariff} from '../../../src/engine/pricing/published-prices.ts'
import {normaliseUrl} from '../../../src/engine/providers/endpoint.ts'
import {knownContextWindow} from '../../../src/engine/providers/models.ts'
import {providerNamed} from '../../../src/engine/providers/table.ts'
import {call} from '../../support/fixtures.mjs'
import {direct, NO_RETRIES, refusal, test} from './support.mjs'

const SETTINGS = '~/.claude/settings.json'
const BYPASS = ['--permission-mode', 'bypassPermissions']

describe('apiKeyHelper', () => {
  const KEY = 'short-lived-key-number-'
  const COUNTING = `echo >> "$HOME/calls"; echo ${KEY}$(grep -c "" "$HOME/calls")`
  const NO_KEY = {env: {ANTHROPIC_API_KEY: ''}}
  const keysSeen = (model) => model.received.map(({headers}) => headers['x-api-key'])

  test('is asked once, and again after a 401', async ({world, model}) => {
    world.write(SETTINGS, {apiKeyHelper: COUNTING})
    model.script(call('list_dir', {path: '.'}), refusal(401, 'Expired'), {text: 'Done.'})
    const run = await world.agent('go', [], NO_KEY)
    expect(run.json.result).toBe('Done.')
    expect(keysSeen(model)).toEqual([`${KEY}1`, `${KEY}1`, `${KEY}2`])
  })

  test('a second 401 ends the run and names the helper', async ({world, model}) => {
    const file = world.write(SETTINGS, {apiKeyHelper: COUNTING})
    model.otherwise = refusal(401, 'Expired')
    const run = await world.cc(['agent', '-p', 'go'], NO_KEY)
    expect(run.stderr).toContain(`apiKeyHelper in ${file}`)
    expect(model.requests).toHaveLength(2)
  })

  test('its key is masked in a result', async ({world, model}) => {
    world.write(SETTINGS, {apiKeyHelper: COUNTING})
    model.script({text: `The key is ${KEY}1.`})
    expect((await world.agent('go', [], NO_KEY)).json.result).toBe('The key is ****.')
  })

  test('a failing one is quoted, and nothing is sent', async ({world, model}) => {
    world.write(SETTINGS, {apiKeyHelper: 'echo vault is sealed >&2; exit 3'})
    const run = await world.cc(['agent', '-p', 'go'], NO_KEY)
    expect(run.stderr).toContain('exited with 3 (vault is sealed)')
    expect(model.requests).toEqual([])
  })

  test("an untrusted project's is not run", async ({world, model}) => {
    world.write('.claude/settings.json', {apiKeyHelper: COUNTING})
    model.script({text: 'Done.'})
    await world.agent('go', ['--provider', 'anthropic'], NO_KEY)
    expect(world.exists('~/calls')).toBe(false)
  })

  test("Claude Code's is not asked for another vendor", async ({world, serve}) => {
    const {server, flags} = serve('deepseek')
    world.write(SETTINGS, {apiKeyHelper: COUNTING})
    server.script({text: 'Done.'})
    await world.agent('go', flags)
    expect(server.headers[0].authorization).toBeUndefined()
  })
})

describe('a provider in the settings', () => {
  const corp = (baseUrl) => ({
    wire: 'chat',
    baseUrl,
    model: 'house',
    keyVariable: 'CORP_ENTRY',
    headers: {'X-Team': `team-$\{TEAM}`},
  })
  const env = {CORP_ENTRY: 'corp-pass', TEAM: 'search'}

  test('is sent its key and headers', async ({world, serve}) => {
    const {server, url} = serve('corp')
    world.write(SETTINGS, {llm: {providers: {corp: corp(url)}}})
    server.script({text: 'Done.'})
    const run = await world.agent('go', ['--provider', 'corp'], {env})
    expect(run.json.result).toBe('Done.')
    expect(server.headers[0]).toMatchObject({authorization: 'Bearer corp-pass', 'x-team': 'team-search'})
  })

  test("is not sent the headers that are meant for Anthropic's gateway", async ({world, model}) => {
    world.write(SETTINGS, {llm: {providers: {corp: {...corp(model.url), wire: 'anthropic'}}}})
    model.script({text: 'Done.'})
    const ANTHROPIC_CUSTOM_HEADERS = 'Authorization: Bearer theirs\nX-Api-Key: theirs\nX-Gateway: theirs'
    await world.agent('go', ['--provider', 'corp'], {env: {...env, ANTHROPIC_CUSTOM_HEADERS}})
    const [{headers}] = model.received
    expect(headers).toMatchObject({authorization: 'Bearer corp-pass', 'x-api-key': 'corp-pass'})
    expect(JSON.stringify(headers)).not.toContain('theirs')
  })

  test("keeps its key from the agent's commands", async ({world, serve}) => {
    const {server, url} = serve('corp')
    world.write(SETTINGS, {llm: {provider: 'corp', providers: {corp: corp(url)}}})
    server.script(call('run_shell', {command: 'echo "[$CORP_ENTRY]"'}), {text: 'Done.'})
    await world.agent('go', BYPASS, {env})
    expect(server.requests[1].messages.at(-1).content).toContain('[]')
  })

  test('keeps its definition when it becomes the default', async ({world, serve}) => {
    const {server, url} = serve('corp')
    world.write('~/.cc/config.json', {llm: {provider: 'ollama', providers: {corp: corp(url)}}})
    await world.cc(['config', 'set', 'llm.provider', 'corp'])
    server.script({text: 'Done.'})
    await world.agent('go', [], {env})
    expect(server.requests[0].model).toBe('house')
  })

  test.for([
    [{wire: 'grpc'}, 'llm.providers.corp.wire'],
    [{baseUrl: undefined}, 'There is no URL for corp'],
    [{model: undefined}, 'corp has no model'],
    [{keyVariable: 'UNSET'}, 'Set UNSET'],
    [{headers: {'X-Team': `$\{UNSET}`}}, 'needs UNSET'],
  ])('with %j is refused by name', async ([change, message], {world}) => {
    world.write(SETTINGS, {llm: {providers: {corp: {...corp('http://127.0.0.1:1'), ...change}}}})
    const run = await world.cc(['agent', '-p', 'go', '--provider', 'corp'], {env})
    expect(run.stderr).toContain(message)
  })
})

describe('Azure OpenAI and OpenRouter', () => {
  test.for([
    'https://r.openai.azure.com',
    'https://r.openai.azure.com/openai/v1/',
    'https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=2025-01-01',
  ])('%s leads to the v1 API', (written) => {
    expect(normaliseUrl(providerNamed('azure'), written, '')).toBe('https://r.openai.azure.com/openai/v1')
  })

  test('Azure gets its key in api-key', async ({world, serve}) => {
    const {server, url} = serve('azure')
    server.script({text: 'Done.'})
    const env = {AZURE_OPENAI_ENDPOINT: url, AZURE_OPENAI_API_KEY: 'azure-key'}
    const run = await world.agent('go', ['--provider', 'azure'], {env})
    expect(run.json.result).toBe('Done.')
    expect(server.headers[0]['api-key']).toBe('azure-key')
  })

  test('OpenRouter is asked to reason in its own field', async ({world, serve}) => {
    const {server, flags} = serve('openrouter')
    server.script({text: 'Done.'})
    await world.agent('go', [...flags, '--effort', 'high'], {env: {OPENROUTER_API_KEY: 'router-key'}})
    expect(server.requests[0].reasoning).toEqual({effort: 'high'})
  })

  test('OpenRouter is asked to cache for Claude only', async ({serve}) => {
    const {server, url} = serve('openrouter')
    server.otherwise = {text: 'Done.'}
    for (const model of ['anthropic/claude-opus-5.6', 'openai/gpt-6.1-sol']) await direct('openrouter', url)({model})
    expect(server.requests.map((body) => body.cache_control)).toEqual([{type: 'ephemeral'}, undefined])
  })

  test("OpenRouter's writes to the cache are counted as such", async ({world, serve}) => {
    const {server, flags} = serve('openrouter')
    const usage = {prompt_tokens: 100, completion_tokens: 1, prompt_tokens_details: {cache_write_tokens: 90}}
    server.script({events: [{choices: [{delta: {content: 'Done.'}, finish_reason: 'stop'}], usage}]})
    expect((await world.agent('go', flags)).json.usage).toMatchObject({
      input_tokens: 10,
      cache_creation_input_tokens: 90,
    })
  })

  test.for([
    [404, 'No endpoints found for acme/large.'],
    [400, 'acme/large is not a valid model ID'],
    [404, 'DeploymentNotFound: The API deployment for this resource does not exist.'],
    [400, 'The provided model identifier is invalid.'],
  ])('%i "%s" leads to the fallback model', async ([status, message], {serve}) => {
    const {server, url} = serve('openrouter')
    server.script(refusal(status, message), {text: 'Done.'})
    await direct('openrouter', url, {fallbackModels: ['other']})()
    expect(server.requests[1].model).toBe('other')
  })

  test("moderation's 403 is not blamed on the key", async ({serve}) => {
    const {server, url} = serve('openrouter')
    server.script(refusal(403, 'Your input was flagged for "violence".'))
    const {error} = await direct('openrouter', url, NO_RETRIES)()
    expect(error.message).toContain('content filter')
  })

  test.for(['azure', 'openrouter'])('every model that %s offers has a price and a window', (name) => {
    const row = providerNamed(name)
    for (const model of row.models) {
      expect(ownTariff(name, model) ?? publishedTariff(name, model), model).toBeDefined()
      expect(knownContextWindow(row, model), model).toBeGreaterThan(row.contextWindow)
    }
  })
})
