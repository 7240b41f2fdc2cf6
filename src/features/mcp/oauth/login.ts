import {randomBytes} from 'node:crypto'
import {
  auth,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientProvider,
} from '@modelcontextprotocol/client'
import type {Project} from '../../../config/project.js'
import {CcError, messageOf, UsageError} from '../../../core/errors.js'
import {oneLine} from '../../../core/text.js'
import type {RemoteEndpoint} from '../config/definition.js'
import {timedFetch} from './bearer.js'
import {listenForCallback} from './callback.js'
import {machineLogin} from './client-credentials.js'
import {type Login, LoginStore} from './store.js'

export interface LoginOptions {
  scope?: string
  clientId?: string
  port?: number
  /** Logs in as the client itself, with no browser. */
  machine?: {keyFile?: string; issuer?: string}
  /** Sends the person to the authorization server. */
  visit(url: URL): void
  warn(text: string): void
}

/** A refusal's header says where the server's metadata is, and which scope it wants. */
async function challengeOf(
  {url, transport}: RemoteEndpoint,
  fetchFn: FetchLike,
): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const headers = {accept: 'application/json, text/event-stream', 'content-type': 'application/json'}
  const ping = {method: 'POST', body: JSON.stringify({jsonrpc: '2.0', id: 0, method: 'ping'})}
  const response = await fetchFn(url, {headers, ...(transport === 'http' && ping)})
  await response.body?.cancel()
  return extractWWWAuthenticateParams(response)
}

/** Holds what the SDK learns in `draft`, so that a login that fails leaves the stored one as it was. */
function providerFor(
  draft: Partial<Login>,
  redirectUrl: string,
  state: string,
  visit: (url: URL) => void,
): OAuthClientProvider {
  let verifier = ''
  return {
    redirectUrl,
    sdkLogger: {},
    clientMetadata: {
      client_name: 'cc',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => state,
    clientInformation: () => draft.client,
    saveClientInformation: (client) => void Object.assign(draft, {client}),
    discoveryState: () => draft.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(draft, {discovery}),
    tokens: () => undefined,
    saveTokens: (tokens) => void Object.assign(draft, {tokens, issuedAt: Date.now()}),
    codeVerifier: () => verifier,
    saveCodeVerifier(saved) {
      verifier = saved
    },
    redirectToAuthorization(url) {
      if (!/^https?:$/.test(url.protocol))
        throw new CcError(`its login page is a ${url.protocol} address, not a web page`)
      visit(url)
    },
  }
}

async function authorize({env, host}: Project, endpoint: RemoteEndpoint, options: LoginOptions): Promise<Login> {
  const fetchFn = timedFetch(host)
  const challenge = await challengeOf(endpoint, fetchFn)
  const state = randomBytes(32).toString('base64url')
  const clientId = options.clientId ?? endpoint.oauth?.clientId
  const draft: Partial<Login> = {
    client: clientId ? {client_id: clientId, client_secret: env.MCP_CLIENT_SECRET} : undefined,
  }
  const callback = await listenForCallback(state, options.port ?? endpoint.oauth?.callbackPort ?? 0, options.warn)
  try {
    const provider = providerFor(draft, callback.url, state, options.visit)
    const {resourceMetadataUrl} = challenge
    const request = {
      serverUrl: endpoint.url,
      scope: options.scope ?? challenge.scope,
      resourceMetadataUrl,
      fetchFn,
    }
    await auth(provider, request)
    const answer = await callback.answer()
    const authorizationCode = answer.get('code')
    if (!authorizationCode)
      throw new CcError(`it was refused (${answer.get('error_description') ?? answer.get('error')})`)
    await auth(provider, {...request, authorizationCode, iss: answer.get('iss') ?? undefined})
    return draft as Login
  } finally {
    callback.close()
  }
}

async function authorizeMachine({env, host}: Project, endpoint: RemoteEndpoint, options: LoginOptions): Promise<Login> {
  const {keyFile, issuer} = options.machine ?? {}
  const clientId = options.clientId ?? endpoint.oauth?.clientId
  const secret = keyFile ? undefined : env.MCP_CLIENT_SECRET?.trim()
  if (!clientId) throw new UsageError('--client-credentials needs a client. Give --client-id.')
  if (!keyFile && !secret)
    throw new UsageError(
      "--client-credentials needs the client's secret. Set MCP_CLIENT_SECRET, or give --private-key.",
    )
  const fetchFn = timedFetch(host)
  const {scope, resourceMetadataUrl} = await challengeOf(endpoint, fetchFn)
  const client = {client_id: clientId, client_secret: secret, issuer}
  const machine = {keyFile, scope: options.scope ?? scope}
  return machineLogin(endpoint.url, {client, machine, resourceMetadataUrl}, fetchFn)
}

/** The authorization code flow with PKCE, or client credentials. Returns where the tokens are stored. */
export async function logIn(project: Project, endpoint: RemoteEndpoint, options: LoginOptions): Promise<LoginStore> {
  const store = new LoginStore(project.host.places, endpoint.url)
  // A file of a newer format is refused before anyone is sent to a browser.
  store.read()
  const login = await (options.machine ? authorizeMachine : authorize)(project, endpoint, options).catch(
    (error: unknown) => {
      if (error instanceof UsageError) throw error
      const reason = oneLine(messageOf(error), 400).replace(/\.$/, '')
      const advice = /regist/i.test(reason)
        ? 'Check that the server uses OAuth, or give --client-id.'
        : 'Nothing was stored.'
      throw new CcError(`The login to ${store.url} failed: ${reason}. ${advice}`)
    },
  )
  await store.locked(() => store.write(login))
  return store
}
