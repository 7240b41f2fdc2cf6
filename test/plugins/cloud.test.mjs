import {describe, expect} from 'vitest'
import {NO_METADATA, startCloudServer} from '../support/cloud-server.mjs'
import {test as base, call} from '../support/fixtures.mjs'

const test = base.extend({
  cloud: async ({world, model}, use) => {
    const cloud = await startCloudServer(model)
    Object.assign(world.env, NO_METADATA, {
      ANTHROPIC_BEDROCK_BASE_URL: cloud.url,
      ANTHROPIC_VERTEX_BASE_URL: `${cloud.url}/v1`,
      ANTHROPIC_FOUNDRY_BASE_URL: `${cloud.url}/anthropic/`,
      ANTHROPIC_VERTEX_PROJECT_ID: 'acme',
    })
    await use(cloud)
    cloud.close()
  },
})

const LIST = call('list_dir', {path: '.'})
const DONE = {text: 'Done.'}
const bearers = (cloud) => cloud.requests.map(({headers}) => headers.authorization)

describe.for(['BEDROCK', 'VERTEX', 'FOUNDRY'])('CLAUDE_CODE_USE_%s', (name) => {
  const env = {[`CLAUDE_CODE_USE_${name}`]: '1', [`CLAUDE_CODE_SKIP_${name}_AUTH`]: '1'}

  test("sends a priced round of tools to the cloud, without Anthropic's key", async ({world, model, cloud}) => {
    model.script({...LIST, thinking: 'Look first.'}, DONE)
    const run = await world.agent('go', ['--think'], {env})
    expect(run.json.result).toBe('Done.')
    expect(run.json.total_cost_usd).toBeGreaterThan(0)
    expect(bearers(cloud)).toEqual([undefined, undefined])
    expect(cloud.requests[0].headers['x-api-key']).toBeUndefined()
  })

  test('gives a gateway the key from an apiKeyHelper in the same file', async ({world, model, cloud}) => {
    world.write('~/.claude/settings.json', {env, apiKeyHelper: 'echo gateway-key'})
    model.script(DONE)
    await world.agent('go')
    expect(JSON.stringify(cloud.requests[0].headers)).toContain('gateway-key')
  })

  test('with no credentials, says how to sign in and sends nothing', async ({world, model, cloud}) => {
    const run = await world.cc(['agent', '-p', 'go'], {env: {[`CLAUDE_CODE_USE_${name}`]: 'true'}})
    expect(run.stderr).toMatch(/could not sign in to .* Run "\w+ .*login"/)
    expect(cloud.requests).toEqual([])
    expect(model.requests).toEqual([])
  })
})

test("a run that uses no cloud loads none of the plugin's code, nor the key helper", async ({world, model}) => {
  const probe = world.write('~/probe.cjs', `process.on('exit', () => console.error(Object.keys(require.cache).join()))`)
  model.script(DONE)
  const {stderr} = await world.cc(['agent', '-p', 'go'], {env: {NODE_OPTIONS: `--require ${probe}`}})
  expect(stderr).toContain('chunks/anthropic-')
  expect(stderr).not.toMatch(/cloud.dist|chunks.(key-helper|retention|chat|openai)-/)
})

test('two clouds at once are refused', async ({world, cloud}) => {
  const run = await world.cc(['agent', '-p', 'go'], {env: {CLAUDE_CODE_USE_BEDROCK: '1', CLAUDE_CODE_USE_VERTEX: '1'}})
  expect(run.code).toBe(2)
  expect(cloud.requests).toEqual([])
})

describe('Bedrock', () => {
  const BEDROCK = ['--provider', 'bedrock']
  const WITH_KEY = {env: {AWS_BEARER_TOKEN_BEDROCK: 'bedrock-key'}}

  test("signs with the profile and region in the settings' env", async ({world, model, cloud}) => {
    world.write('~/.aws/credentials', '[work]\naws_access_key_id = AKIDWORK\naws_secret_access_key = secret\n')
    world.write('~/.claude/settings.json', {env: {AWS_PROFILE: 'work', AWS_REGION: 'eu-west-1'}})
    model.script(DONE)
    await world.agent('go', [...BEDROCK, '--model', 'opus'])
    const [{path, headers}] = cloud.requests
    expect(path).toBe('/model/eu.anthropic.claude-opus-5-6/invoke-with-response-stream')
    expect(headers.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=AKIDWORK\/\d+\/eu-west-1\/bedrock\//)
  })

  test('sends an API key as the bearer', async ({world, model, cloud}) => {
    model.script(DONE)
    await world.agent('go', BEDROCK, WITH_KEY)
    expect(bearers(cloud)).toEqual(['Bearer bedrock-key'])
  })

  test('retries a throttle, as a status or inside the stream', async ({world, model, cloud}) => {
    model.script({status: 429}, {streamError: 'overloaded_error'}, DONE)
    expect((await world.agent('go', BEDROCK, WITH_KEY)).json.result).toBe('Done.')
    expect(cloud.requests).toHaveLength(3)
  })

  test("shows a refusal in the server's words", async ({world, model, cloud}) => {
    model.script({status: 403, error: {message: 'No access to this model'}})
    const run = await world.cc(['agent', '-p', 'go', ...BEDROCK], WITH_KEY)
    expect(run.stderr).toContain(`Amazon Bedrock at ${cloud.url} answered 403: No access to this model`)
  })
})

test('Vertex keeps its token until a 401, and then gets another', async ({world, model, cloud}) => {
  const credentials = world.write('~/google.json', {
    type: 'external_account',
    audience: '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/ci/providers/ci',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${cloud.url}/token`,
    credential_source: {file: world.write('~/identity', 'ci-identity')},
  })
  model.script(LIST, {status: 401}, DONE)
  const env = {GOOGLE_APPLICATION_CREDENTIALS: credentials, CLOUD_ML_REGION: 'europe-west1'}
  await world.agent('go', ['--provider', 'vertex'], {env})
  expect(bearers(cloud)).toEqual(['Bearer google-token-1', 'Bearer google-token-1', 'Bearer google-token-2'])
  expect(cloud.requests[0].path).toBe(
    '/v1/projects/acme/locations/europe-west1/publishers/anthropic/models/claude-sonnet-5-6:streamRawPredict',
  )
})

describe('Foundry', () => {
  test("sends the resource's key", async ({world, model, cloud}) => {
    model.script(DONE)
    await world.agent('go', ['--provider', 'foundry'], {env: {ANTHROPIC_FOUNDRY_API_KEY: 'foundry-key'}})
    expect(cloud.requests[0].path).toBe('/anthropic/v1/messages')
    expect(cloud.requests[0].headers['x-api-key']).toBe('foundry-key')
  })

  test("with no key, sends the Azure CLI's token", async ({world, model, cloud}) => {
    const token = JSON.stringify({accessToken: 'entra-token', expires_on: 4_000_000_000})
    world.write('~/bin/az', `#!/bin/sh\necho '${token}'\n`, {mode: 0o755})
    model.script(DONE)
    await world.agent('go', ['--provider', 'foundry'], {env: {PATH: `${world.path('~/bin')}:${world.env.PATH}`}})
    expect(bearers(cloud)).toEqual(['Bearer entra-token'])
  })
})
