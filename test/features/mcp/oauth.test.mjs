import fs from 'node:fs'
import {expect} from 'vitest'
import {LoginStore} from '../../../src/features/mcp/oauth/store.ts'
import {call, test} from '../../support/fixtures.mjs'
import {until} from '../../support/world.mjs'
import {browse, protect} from './support/authority.mjs'
import {BYPASS, configFlags, everything, httpServer} from './support/servers.mjs'

async function startLogin(world, target) {
  const {output, done, child} = world.start(['mcp', 'login', target, '--no-open'])
  const address = await until(() => {
    if (child.exitCode !== null) throw new Error(output.stderr)
    return /http\S+(?=\n)/.exec(output.stderr)?.[0]
  })
  return {address, done}
}

test.for(['http', 'sse'])('login, refresh and logout over %s', async (type, {world, model}) => {
  const {url, grants, provider} = await protect(await everything(type))
  world.write('~/.cc/config.json', {mcpServers: {safe: {type, url}}})
  const status = async () => (await world.cc(['mcp', 'tools', '--json'])).json[0]
  expect(await status()).toMatchObject({status: 'needs-auth', problem: expect.stringContaining(`cc mcp login ${url}`)})

  const {address, done} = await startLogin(world, 'safe')
  expect(new URL(address).searchParams.get('code_challenge_method')).toBe('S256')
  const back = await browse(address)
  const forged = new URL(back)
  forged.searchParams.set('state', 'another')
  expect([(await fetch(forged)).status, grants]).toEqual([400, []])
  await fetch(back)
  expect((await done).code).toBe(0)
  const store = new LoginStore(world, url)
  expect(fs.statSync(store.file).mode & 0o777).toBe(0o600)

  const tools = [
    {name: 'mcp__safe__echo', input: {message: 'in'}},
    {name: 'read_file', input: {file_path: store.file}},
  ]
  model.script({tools}, {text: 'done'})
  await world.agent('go', ['--permission-mode', 'bypassPermissions'])
  expect(model.resultsOf()).toMatchObject([{text: 'Echo: in'}, {text: expect.stringContaining('Permission denied')}])

  // The provider rotates refresh tokens, and revokes the grant if one is used twice.
  await (await provider.AccessToken.find(store.read().tokens.access_token)).destroy()
  expect(await Promise.all([status(), status(), status()])).toMatchObject(Array(3).fill({status: 'connected'}))
  expect(grants).toEqual(['authorization_code', 'refresh_token'])

  store.write({...store.read(), issuedAt: 0})
  await (await provider.RefreshToken.find(store.read().tokens.refresh_token)).destroy()
  expect(await status()).toMatchObject({status: 'needs-auth', problem: expect.stringContaining('has expired')})
  expect((await world.cc(['mcp', 'logout', url, '--json'])).json.removed).toBe(true)
  expect(fs.existsSync(store.file)).toBe(false)
})

test('a login that the person declines stores nothing', async ({world}) => {
  const {url} = await protect({url: 'http://127.0.0.1:1/mcp'})
  const {address, done} = await startLogin(world, url)
  await fetch(await browse(address, {agree: false}))
  expect(await done).toMatchObject({code: 1, stderr: expect.stringContaining('it was refused (End-User aborted')})
  expect(world.exists('~/.cc/mcp-auth')).toBe(false)
})

test('a missing scope is named, with the login that adds it to those granted', async ({world, model}) => {
  const challenge = {'www-authenticate': 'Bearer error="insufficient_scope", scope="write"'}
  const {url} = await httpServer({'tools/call': ({response}) => response.writeHead(403, challenge).end()})
  new LoginStore(world, url).write({client: {}, discovery: {}, tokens: {access_token: 't', scope: 'read'}, issuedAt: 0})
  model.script(call('mcp__s__act'), {text: 'done'})
  await world.agent('go', [...configFlags({s: {url}}), ...BYPASS])
  expect(model.resultsOf()[0].text).toContain(`the scope "write"; run "cc mcp login ${url} --scope 'read write'"`)
})

test('format 1 opens, and a newer one is refused by name', ({world}) => {
  const sample = JSON.parse(fs.readFileSync(new URL('../../fixtures/formats/mcp-login-v1.json', import.meta.url)))
  const store = new LoginStore(world, `${sample.url}/`)
  world.write(store.file, sample)
  expect(store.read().tokens.access_token).toBe('sample-access')
  world.write(store.file, {...sample, version: 2})
  expect(() => store.read()).toThrow(/has format 2/)
})
