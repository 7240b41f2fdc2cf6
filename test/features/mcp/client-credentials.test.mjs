import {generateKeyPairSync} from 'node:crypto'
import {expect} from 'vitest'
import {LoginStore} from '../../../src/features/mcp/oauth/store.ts'
import {test} from '../../support/fixtures.mjs'
import {protect} from './support/authority.mjs'
import {httpServer} from './support/servers.mjs'

const CLIENT = {client_id: 'ci', grant_types: ['client_credentials'], response_types: [], redirect_uris: []}
const SECRET = 'a-secret-of-the-runner'

async function serve(world, client = {client_secret: SECRET}) {
  const guarded = await protect(await httpServer(), [{...CLIENT, ...client}])
  world.write('~/.cc/config.json', {mcpServers: {safe: {url: guarded.url}}})
  return {...guarded, store: new LoginStore(world, guarded.url)}
}

const logIn = (world, flags = [], env = {MCP_CLIENT_SECRET: SECRET}) =>
  world.cc(['mcp', 'login', 'safe', '--client-credentials', '--client-id', 'ci', ...flags], {env})
const statusIn = async (world) => (await world.cc(['mcp', 'tools', '--json'])).json[0].status

test('a login by secret needs no browser, and renews a token that has run out or is revoked', async ({world}) => {
  const {grants, store, provider} = await serve(world)
  expect(await logIn(world)).toMatchObject({code: 0, stderr: ''})
  expect(await statusIn(world)).toBe('connected')
  expect(grants).toEqual(['client_credentials'])
  store.write({...store.read(), issuedAt: 0})
  expect(await statusIn(world)).toBe('connected')
  await (await provider.ClientCredentials.find(store.read().tokens.access_token)).destroy()
  expect(await statusIn(world)).toBe('connected')
  expect(grants).toHaveLength(3)
})

test.for([
  ['rsa', {modulusLength: 2048}, 'pkcs1'],
  ['ec', {namedCurve: 'P-256'}, 'sec1'],
  ['ed25519', {}, 'pkcs8'],
])('a login by %s key stores its path, and not the key', async ([kind, options, type], {world}) => {
  const {publicKey, privateKey} = generateKeyPairSync(kind, options)
  const jwks = {keys: [publicKey.export({format: 'jwk'})]}
  const {store} = await serve(world, {token_endpoint_auth_method: 'private_key_jwt', jwks})
  const keyFile = world.write('key.pem', `\ufeff${privateKey.export({format: 'pem', type}).replaceAll('\n', '\r\n')}`)
  expect(await logIn(world, ['--private-key', 'key.pem'], {})).toMatchObject({code: 0})
  expect(store.read().machine.keyFile).toBe(keyFile)
  expect(world.read(store.file)).not.toContain('PRIVATE KEY')
  store.write({...store.read(), issuedAt: 0})
  expect(await statusIn(world)).toBe('connected')
})

test.for([
  ['no secret', [], {}, 'Set MCP_CLIENT_SECRET, or give --private-key'],
  ['a wrong secret', [], {MCP_CLIENT_SECRET: 'wrong'}, 'client authentication failed'],
  ['a file that is no key', ['--private-key', '~/.cc/config.json'], {}, 'is not an RSA, EC or Ed25519 private key'],
  ['another issuer', ['--issuer', 'http://127.0.0.1:1'], undefined, 'not the one that --issuer names'],
])('a login with %s says so, and stores nothing', async ([, flags, env, advice], {world}) => {
  const {grants, store} = await serve(world)
  expect((await logIn(world, flags, env)).stderr).toContain(advice)
  expect(grants).toEqual([])
  expect(store.read()).toBeUndefined()
})
