import {
  type AuthProvider,
  computeScopeUnion,
  type FetchLike,
  InsufficientScopeError,
  OAuthError,
  refreshAuthorization,
} from '@modelcontextprotocol/client'
import type {Project} from '../../../config/project.js'
import type {Host} from '../../../core/host.js'
import {oneLine, shellQuote} from '../../../core/text.js'
import {namedFetch} from '../client/http.js'
import {type Definition, expandEndpoint, type RemoteEndpoint, targetOf} from '../config/definition.js'
import {type Login, LoginNeeded, LoginStore} from './store.js'

const OAUTH_REQUEST_TIMEOUT_MS = 30_000

export function timedFetch(host: Host): FetchLike {
  return (url, init) => namedFetch(host)(url, {...init, signal: AbortSignal.timeout(OAUTH_REQUEST_TIMEOUT_MS)})
}

export function takesLogin({local, headers}: RemoteEndpoint): boolean {
  return !local && !Object.keys(headers).some((name) => /^authorization$/i.test(name))
}

/** A refusal for want of a scope, with the login that adds it to those that were granted. */
export function scopeProblem(error: unknown, definition: Definition, {host, env}: Project): string | undefined {
  const endpoint = expandEndpoint(definition.endpoint, env, () => {})
  if (!(error instanceof InsufficientScopeError) || endpoint.transport === 'stdio') return undefined
  const needed = oneLine(error.requiredScope ?? '', 500)
  const problem = `it needs ${needed ? `the scope "${needed}"` : 'a wider scope'}`
  if (!needed || !takesLogin(endpoint)) return problem
  const login = new LoginStore(host.places, endpoint.url).read()
  const flag = `--scope ${shellQuote(computeScopeUnion(login?.tokens.scope ?? login?.machine?.scope, needed) ?? needed)}`
  if (login?.machine) return `${problem}; repeat its login with ${flag}`
  return `${problem}; run "cc mcp login ${shellQuote(targetOf(definition.endpoint))} ${flag}"`
}

function hasExpired({tokens, issuedAt}: Login): boolean {
  return tokens.expires_in !== undefined && Date.now() > issuedAt + tokens.expires_in * 1000
}

async function renewed(login: Login, url: string, fetchFn: FetchLike): Promise<Login> {
  const {client, discovery, tokens, machine} = login
  if (machine) return (await import('./client-credentials.js')).machineLogin(url, {client, discovery, machine}, fetchFn)
  if (!tokens.refresh_token) throw new LoginNeeded('its login has expired')
  const fresh = await refreshAuthorization(discovery.authorizationServerUrl, {
    metadata: discovery.authorizationServerMetadata,
    clientInformation: client,
    refreshToken: tokens.refresh_token,
    resource: discovery.resourceMetadata?.resource,
    fetchFn,
  })
  return {client, discovery, tokens: fresh, issuedAt: Date.now()}
}

/** Sends the stored access token, and refreshes it. A run never opens a browser. */
export function storedLogin(host: Host, url: string): AuthProvider {
  const store = new LoginStore(host.places, url)
  let sent: string | undefined

  // Under a lock: a refresh token may be good for one use, and a second use revokes the whole grant.
  const refresh = (refused: string | undefined): Promise<Login> =>
    store.locked(async () => {
      const login = store.read()
      if (!login) throw new LoginNeeded('it needs a login')
      if (login.tokens.access_token !== refused) return login
      const fresh = await renewed(login, url, timedFetch(host)).catch((error: unknown) => {
        const refusedForGood = error instanceof OAuthError && /^(invalid|unauthorized)_/.test(error.code)
        throw refusedForGood ? new LoginNeeded('its login has expired') : error
      })
      store.write(fresh)
      return fresh
    })

  return {
    async token() {
      const login = store.read()
      const current =
        (login?.tokens.refresh_token || login?.machine) && hasExpired(login)
          ? await refresh(login.tokens.access_token)
          : login
      sent = current?.tokens.access_token
      return sent
    },
    async onUnauthorized() {
      if (!store.read()) throw new LoginNeeded('it needs a login')
      await refresh(sent)
    },
  }
}
