import {type AuthProvider, type FetchLike, OAuthError, refreshAuthorization} from '@modelcontextprotocol/client'
import type {Places} from '../../../core/host.js'
import {proxiedFetch} from '../../../platform/http.js'
import {type Login, LoginNeeded, LoginStore} from './store.js'

export const OAUTH_REQUEST_TIMEOUT_MS = 30_000

export const timedFetch: FetchLike = (url, init) =>
  proxiedFetch(url, {...init, signal: AbortSignal.timeout(OAUTH_REQUEST_TIMEOUT_MS)})

function hasExpired({tokens, issuedAt}: Login): boolean {
  return tokens.expires_in !== undefined && Date.now() > issuedAt + tokens.expires_in * 1000
}

/** Sends the stored access token, and refreshes it. A run never opens a browser. */
export function storedLogin(places: Places, url: string): AuthProvider {
  const store = new LoginStore(places, url)
  let sent: string | undefined

  // Under a lock: a refresh token may be good for one use, and a second use revokes the whole grant.
  const refresh = (refused: string | undefined): Promise<Login> =>
    store.locked(async () => {
      const login = store.read()
      if (!login) throw new LoginNeeded('it needs a login')
      if (login.tokens.access_token !== refused) return login
      const {client, discovery, tokens} = login
      if (!tokens.refresh_token) throw new LoginNeeded('its login has expired')
      const renewed = await refreshAuthorization(discovery.authorizationServerUrl, {
        metadata: discovery.authorizationServerMetadata,
        clientInformation: client,
        refreshToken: tokens.refresh_token,
        resource: discovery.resourceMetadata?.resource,
        fetchFn: timedFetch,
      }).catch((error: unknown) => {
        const refusedForGood = error instanceof OAuthError && /^(invalid|unauthorized)_/.test(error.code)
        throw refusedForGood ? new LoginNeeded('its login has expired') : error
      })
      const fresh = {client, discovery, tokens: renewed, issuedAt: Date.now()}
      store.write(fresh)
      return fresh
    })

  return {
    async token() {
      const login = store.read()
      const current =
        login?.tokens.refresh_token && hasExpired(login) ? await refresh(login.tokens.access_token) : login
      sent = current?.tokens.access_token
      return sent
    },
    async onUnauthorized() {
      if (!store.read()) throw new LoginNeeded('it needs a login')
      await refresh(sent)
    },
  }
}
