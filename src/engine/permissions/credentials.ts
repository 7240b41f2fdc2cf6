import path from 'node:path'
import type {Host} from '../../core/host.js'
import {isInsideAnyCase} from '../../platform/paths.js'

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
const KEY_FILE = /\.(pem|key|p12|pfx|ppk|p8|jks|keystore)$|^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/i
const LOGIN_FILE =
  /^([._]netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|\.?credentials\.json|service[-_]?account.*\.json)$/i
const ANYWHERE = /^\/proc\/.+\/environ$|^\/etc\/g?shadow$|\/\.(aws\/credentials|kube\/config|docker\/config\.json)$/i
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
  const name = path.basename(file)
  if (ENV_FILE.test(name) && !TEMPLATE.test(name)) return true
  if (KEY_FILE.test(name) || LOGIN_FILE.test(name) || ANYWHERE.test(file)) return true
  return stores.some((store) => isInsideAnyCase(store, file)) && !PUBLIC_SSH_FILE.test(file)
}

const SECRET_WORD = /(^|_)(KEY|PASS|PAT|AUTH|DSN|JWT|COOKIE|PW)S?($|_)|(TOKEN|APIKEY)($|_)|SECRET|PASSW|CREDENTIAL/i
const SECRET_VALUE = /^(DATABASE|DB|REDIS|POSTGRES(QL)?|MYSQL|MONGO(DB)?|AMQP)_UR[LI]$|^MYSQL_PWD$|WEBHOOK|PASSPHRASE/i

export function isSecretVariable(name: string): boolean {
  return name !== 'SSH_AUTH_SOCK' && (SECRET_WORD.test(name) || SECRET_VALUE.test(name))
}
