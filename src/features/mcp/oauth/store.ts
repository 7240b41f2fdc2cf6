import path from 'node:path'
import type {OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens} from '@modelcontextprotocol/client'
import type {Places} from '../../../core/host.js'
import {isJsonObject} from '../../../core/json.js'
import {folderKey} from '../../../platform/paths.js'
import {StoredFile} from '../../../platform/stored.js'

const LOGIN_FORMAT = 1

const LOGIN_PROBLEMS = ['it needs a login', 'its login has expired'] as const

/** The server wants an OAuth login that we do not have. */
export class LoginNeeded extends Error {
  /** An event stream passes on only the message of what its request threw. */
  static behind(error: Error): LoginNeeded | undefined {
    const problem = LOGIN_PROBLEMS.find((text) => error.message.endsWith(text))
    return problem && new LoginNeeded(problem)
  }
}

/** What renews a login by client credentials, beside the client's secret. */
export interface MachineGrant {
  scope?: string
  /** The key that signs for the client, in place of a secret. */
  keyFile?: string
}

export interface Login {
  client: OAuthClientInformationMixed & {issuer?: string}
  machine?: MachineGrant
  discovery: OAuthDiscoveryState
  tokens: OAuthTokens
  /** When the tokens were issued, in milliseconds since 1970. */
  issuedAt: number
}

/** The stored login for one server's address. Its query and fragment are no part of that. */
export class LoginStore extends StoredFile {
  readonly url: string

  constructor(places: Places, address: string) {
    const {origin, pathname} = new URL(address)
    const url = origin + pathname.replace(/\/$/, '')
    super(path.join(places.ccHome, 'mcp-auth', `${folderKey(url)}.json`), LOGIN_FORMAT)
    this.url = url
  }

  /** A damaged file is no login, and the next `cc mcp login` replaces it. */
  read(): Login | undefined {
    const stored = this.readIfWhole()
    const whole = stored?.url === this.url && [stored.client, stored.discovery, stored.tokens].every(isJsonObject)
    return whole ? (stored as unknown as Login) : undefined
  }

  write(login: Login): void {
    this.save({url: this.url, ...login})
  }
}
