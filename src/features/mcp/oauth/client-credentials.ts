// The login of a machine, such as a CI runner: no browser, and no person.
import {createPrivateKey, type JsonWebKey} from 'node:crypto'
import {
  AuthorizationServerMismatchError,
  auth,
  ClientCredentialsProvider,
  type FetchLike,
  type OAuthDiscoveryState,
  type OAuthTokens,
  PrivateKeyJwtProvider,
} from '@modelcontextprotocol/client'
import {CcError} from '../../../core/errors.js'
import {readUserFile} from '../../../platform/files.js'
import type {Login, MachineGrant} from './store.js'

/** By a key's curve, or else its type. */
const ALGORITHMS: Record<string, string> = {
  RSA: 'RS256',
  'P-256': 'ES256',
  'P-384': 'ES384',
  'P-521': 'ES512',
  Ed25519: 'EdDSA',
}

export interface MachineRequest extends Pick<Login, 'client'> {
  machine: MachineGrant
  /** That of an earlier login. With it, the server has no say in where the credentials go. */
  discovery?: OAuthDiscoveryState
  resourceMetadataUrl?: URL
}

function signingKey(file: string): {privateKey: JsonWebKey; algorithm: string} {
  const text = readUserFile(file)
  if (text === undefined) throw new CcError(`there is no private key at ${file}`)
  try {
    const privateKey = createPrivateKey(text).export({format: 'jwk'})
    const algorithm = ALGORITHMS[privateKey.crv ?? privateKey.kty ?? '']
    if (algorithm) return {privateKey, algorithm}
  } catch {
    // OpenSSL's words would not help.
  }
  throw new CcError(`${file} is not an RSA, EC or Ed25519 private key in PEM form with no passphrase`)
}

/** Gets a token for the client itself. The grant has no refresh token, so this also renews one. */
export async function machineLogin(serverUrl: string, request: MachineRequest, fetchFn: FetchLike): Promise<Login> {
  const {client, machine, resourceMetadataUrl} = request
  const common = {clientId: client.client_id, expectedIssuer: client.issuer, logger: {}}
  const provider = machine.keyFile
    ? new PrivateKeyJwtProvider({...common, ...signingKey(machine.keyFile)})
    : new ClientCredentialsProvider({...common, clientSecret: client.client_secret ?? ''})
  let {discovery} = request
  const remembering = Object.assign(provider, {
    discoveryState: () => discovery,
    saveDiscoveryState(found: OAuthDiscoveryState) {
      discovery = found
    },
  })
  await auth(remembering, {serverUrl, scope: machine.scope, resourceMetadataUrl, fetchFn}).catch((error: unknown) => {
    if (!(error instanceof AuthorizationServerMismatchError)) throw error
    throw new CcError(`its authorization server is ${error.currentIssuer}, not the one that --issuer names`)
  })
  const tokens = provider.tokens() as OAuthTokens
  return {client, machine, discovery: discovery as OAuthDiscoveryState, tokens, issuedAt: Date.now()}
}
