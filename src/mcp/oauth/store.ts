import fs from 'node:fs'
import path from 'node:path'
import type {OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens} from '@modelcontextprotocol/client'
import {refuseNewerFormat} from '../../core/errors.js'
import type {Places} from '../../core/host.js'
import {isJsonObject, tryParseJson} from '../../core/json.js'
import {readUserFile, writeAtomically} from '../../platform/files.js'
import {withLock} from '../../platform/lock.js'
import {folderKey} from '../../platform/paths.js'

const LOGIN_FORMAT = 1

/** The server wants an OAuth login that we do not have. */
const LOGIN_PROBLEMS = ['it needs a login', 'its login has expired'] as const

export class LoginNeeded extends Error {
  /** An event stream passes on only the message of what its request threw. */
  static behind(error: Error): LoginNeeded | undefined {
    const problem = LOGIN_PROBLEMS.find((text) => error.message.endsWith(text))
    return problem && new LoginNeeded(problem)
  }
}

export interface Login {
  client: OAuthClientInformationMixed
  discovery: OAuthDiscoveryState
  tokens: OAuthTokens
  /** When the tokens were issued, in milliseconds since 1970. */
  issuedAt: number
}

/** The stored login for one server's address. Its query and fragment are no part of that. */
export class LoginStore {
  readonly url: string
  readonly file: string

  constructor(places: Places, address: string) {
    const {origin, pathname} = new URL(address)
    this.url = origin + pathname.replace(/\/$/, '')
    this.file = path.join(places.ccHome, 'mcp-auth', `${folderKey(this.url)}.json`)
  }

  /** A damaged file is no login, and the next `cc mcp login` replaces it. */
  read(): Login | undefined {
    const stored = tryParseJson(readUserFile(this.file) ?? 'null')
    if (!isJsonObject(stored)) return undefined
    refuseNewerFormat(this.file, stored.version, LOGIN_FORMAT)
    const whole = stored.url === this.url && [stored.client, stored.discovery, stored.tokens].every(isJsonObject)
    return whole ? (stored as unknown as Login) : undefined
  }

  write(login: Login): void {
    writeAtomically(this.file, `${JSON.stringify({version: LOGIN_FORMAT, url: this.url, ...login}, null, 2)}\n`)
  }

  /** Whether there was a login. */
  remove(): boolean {
    const existed = fs.existsSync(this.file)
    fs.rmSync(this.file, {force: true})
    return existed
  }

  locked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    return withLock(`${this.file}.lock`, work)
  }
}
