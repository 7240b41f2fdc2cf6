import path from 'node:path'
import type {Host} from '../../core/host.js'
import {isInsideAnyCase} from '../../platform/paths.js'
import {nameSet} from './name-set.js'

export const IN_HOME: readonly string[] = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.oci', '.kube/config', '.docker/config.json', '.password-store'],
  ...['.config/gcloud', '.config/gh/hosts.yml', '.config/hub', '.config/glab-cli', '.config/doctl', '.config/rclone'],
  ...['.config/git/credentials', '.config/containers/auth.json', '.config/pypoetry/auth.toml', '.config/pip/pip.conf'],
  ...['.npmrc', '.yarnrc', '.yarnrc.yml', '.pypirc', '.netrc', '.git-credentials', '.pgpass', '.my.cnf', '.s3cfg'],
  ...['.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.m2/settings.xml', '.vault-token'],
  ...['.gradle/gradle.properties', '.composer/auth.json', '.config/composer/auth.json', '.nuget/NuGet/NuGet.Config'],
  ...['.terraformrc', '.terraform.d/credentials.tfrc.json', '.cache/huggingface/token', '.boto', '.claude.json'],
  ...['.codex/auth.json', '.local/share/keyrings', 'Library/Keychains'],
]
/** Checkpoints hold copies of a project's files, its `.env` among them. */
export const IN_CC_HOME: readonly string[] = [
  'checkpoints',
  'config.json',
  'credentials',
  'credentials.json',
  'tokens',
  'tokens.json',
  'mcp-auth',
]
/** Lock files of editors and devices hold the tokens of their bridges. */
export const BRIDGE_FOLDERS: readonly string[] = ['ide', 'pdh-bridge']
export const NAMED_BY_VARIABLE: readonly string[] = [
  'GOOGLE_APPLICATION_CREDENTIALS',
  'AWS_SHARED_CREDENTIALS_FILE',
  'AWS_WEB_IDENTITY_TOKEN_FILE',
  'NPM_CONFIG_USERCONFIG',
  'KUBECONFIG',
]

const ENV_FILE = /^\.env(rc)?($|[._-])|\.env$/i
const TEMPLATE = /(^|[._-])(example|sample|template|dist)($|\.)/i
export const KEY_EXTENSIONS = nameSet('.pem .key .p12 .pfx .ppk .p8 .jks .keystore')
export const LOGIN_FILES = nameSet(
  '.netrc _netrc .npmrc .pypirc .pgpass .git-credentials credentials.json .credentials.json',
)
/** Matched against the whole path. */
export const CREDENTIAL_PATTERNS: readonly RegExp[] = [
  /\/id_(rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]*$/i,
  /\/service[-_]?account[^/]*\.json$/i,
  /^\/proc\/.+\/environ$/i,
  /^\/etc\/g?shadow$/i,
  /\/\.aws\/credentials$/i,
  /\/\.kube\/config$/i,
  /\/\.docker\/config\.json$/i,
]
const PUBLIC_SSH_FILE = /\/\.ssh\/(known_hosts|[^/]+\.pub)$/

/** The files and folders at fixed places that hold credentials. */
export function credentialStores({places, env}: Host): string[] {
  return [
    ...IN_HOME.map((name) => path.join(places.home, name)),
    ...IN_CC_HOME.map((name) => path.join(places.ccHome, name)),
    path.join(places.claudeHome, '.credentials.json'),
    path.join(places.claudeHome, '.claude.json'),
    ...[places.ccHome, places.claudeHome, places.legacyHome].flatMap((home) =>
      BRIDGE_FOLDERS.map((name) => path.join(home, name)),
    ),
    path.join(places.legacyHome, 'config.json'),
    ...NAMED_BY_VARIABLE.map((name) => env[name] ?? '').filter((file) => path.isAbsolute(file)),
  ]
}

export function isCredential(file: string, stores: readonly string[]): boolean {
  const name = path.basename(file).toLowerCase()
  if (ENV_FILE.test(name) && !TEMPLATE.test(name)) return true
  if (KEY_EXTENSIONS.has(name.slice(name.lastIndexOf('.'))) || LOGIN_FILES.has(name)) return true
  if (CREDENTIAL_PATTERNS.some((pattern) => pattern.test(file))) return true
  return stores.some((store) => isInsideAnyCase(store, file)) && !PUBLIC_SSH_FILE.test(file)
}

/** Words that mark a secret when they stand between underscores, in the singular or the plural. */
export const SECRET_WORDS = nameSet('KEY PASS PAT AUTH DSN JWT COOKIE PW')
export const SECRET_PATTERNS: readonly RegExp[] = [
  /TOKEN($|_)/,
  /APIKEY($|_)/,
  /SECRET/,
  /PASSW/,
  /CREDENTIAL/,
  /PASSPHRASE/,
  /WEBHOOK/,
  /^MYSQL_PWD$/,
]
/** Services whose `NAME_URL` or `NAME_URI` usually holds a password. */
export const SERVICES_WITH_LOGIN = nameSet('DATABASE DB REDIS POSTGRES POSTGRESQL MYSQL MONGO MONGODB AMQP')

export function isSecretVariable(name: string): boolean {
  if (name === 'SSH_AUTH_SOCK') return false
  const upper = name.toUpperCase()
  return (
    upper.split('_').some((word) => SECRET_WORDS.has(word) || SECRET_WORDS.has(word.replace(/S$/, ''))) ||
    SECRET_PATTERNS.some((pattern) => pattern.test(upper)) ||
    SERVICES_WITH_LOGIN.has(/^(.+)_UR[LI]$/.exec(upper)?.[1] ?? '')
  )
}
