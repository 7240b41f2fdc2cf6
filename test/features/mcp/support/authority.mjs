// oidc-provider as the authorization server, and a gateway that lets only its tokens through to an MCP server.
import http from 'node:http'
import Provider from 'oidc-provider'
import {listen} from './servers.mjs'

export async function protect(upstream, clients = []) {
  const issuer = await listen()
  const grants = []
  const gateway = await listen(async (request, response) => {
    if (request.url === '/about')
      return response
        .writeHead(200, {'content-type': 'application/json'})
        .end(JSON.stringify({resource, authorization_servers: [issuer.origin], scopes_supported: ['tools']}))
    const bearer = request.headers.authorization?.replace('Bearer ', '')
    const token = (await provider.AccessToken.find(bearer)) ?? (await provider.ClientCredentials.find(bearer))
    if (token?.aud !== resource)
      return response.writeHead(401, {'www-authenticate': `Bearer resource_metadata="${gateway.origin}/about"`}).end()
    const {method, headers} = request
    const onward = http.request(new URL(request.url, upstream.url), {method, headers}, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders()
      answer.on('error', () => {}).pipe(response)
    })
    request.pipe(onward.on('error', () => response.destroy()))
  })
  const resource = gateway.origin + new URL(upstream.url).pathname
  const provider = new Provider(issuer.origin, {
    clients,
    scopes: ['openid', 'offline_access', 'tools'],
    cookies: {keys: ['test']},
    pkce: {required: () => true},
    rotateRefreshToken: true,
    ttl: {AccessToken: 600, ClientCredentials: 600, RefreshToken: 600, Grant: 600, Interaction: 600, Session: 600},
    findAccount: (_, accountId) => ({accountId, claims: () => ({sub: accountId})}),
    features: {
      clientCredentials: {enabled: true},
      registration: {enabled: true},
      resourceIndicators: {getResourceServerInfo: () => ({scope: 'tools', accessTokenFormat: 'opaque'})},
    },
  })
  provider.on('grant.success', ({oidc}) => grants.push(oidc.params.grant_type))
  issuer.server.on('request', provider.callback())
  return {url: resource, grants, provider}
}

/** Goes through the provider's pages as a person would, and returns where it sends the browser back to. */
export async function browse(address, {agree = true} = {}) {
  const cookies = new Map()
  let url = new URL(address)
  const {origin} = url
  let init = {}
  while (url.origin === origin) {
    const response = await fetch(url, {
      ...init,
      redirect: 'manual',
      headers: {cookie: [...cookies.values()].join('; ')},
    })
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0])
    const page = await response.text()
    const prompt = /name="prompt" value="(\w+)"/.exec(page)?.[1]
    const next = response.headers.get('location') ?? (prompt && (agree ? url : `${url}/abort`))
    if (!next) throw new Error(`Unexpected page at ${url}: ${page}`)
    init = prompt && agree ? {method: 'POST', body: new URLSearchParams({prompt, login: 'user', password: 'any'})} : {}
    url = new URL(next, url)
  }
  return url
}
