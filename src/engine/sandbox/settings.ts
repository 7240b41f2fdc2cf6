import {defineSetting, harmlessWhen, SWITCH, TEXT_LIST} from '../../core/setting.js'

const section = 'Permissions, hooks and the sandbox'
const GRANTS = {section, schema: TEXT_LIST, default: [], merge: 'list'} as const
const DENIES = {...GRANTS, trust: 'harmless', restricts: true} as const

export const SANDBOX = defineSetting({
  key: 'sandbox.enabled',
  section,
  schema: SWITCH,
  default: false,
  shorthand: true,
  // The sandbox confines at once, and lifts questions only with trust.
  trust: (value) => (value === true ? 'both' : 'grant'),
  restricts: true,
  mistakenFor: ['enableSandbox', 'useSandbox', 'sandboxEnabled', 'sandboxing', 'sandbox.on', 'sandbox.active'],
  description: 'Runs commands in the [sandbox](sandbox.md), as `--sandbox` does; `"sandbox": true` is the same',
})

export const AUTO_ALLOW = defineSetting({
  key: 'sandbox.autoAllowBashIfSandboxed',
  section,
  schema: SWITCH,
  default: true,
  trust: harmlessWhen(false),
  restricts: true,
  mistakenFor: ['sandbox.autoAllowBash'],
  description: 'Lets sandboxed commands of the medium and high tiers run without a question',
})

const ALLOW_UNSANDBOXED = defineSetting({
  key: 'sandbox.allowUnsandboxedCommands',
  section,
  schema: SWITCH,
  default: false,
  trust: harmlessWhen(false),
  description: "Claude Code's setting. No command leaves the sandbox here, whatever it says",
})

export const ALLOWED_DOMAINS = defineSetting({
  ...GRANTS,
  key: 'sandbox.network.allowedDomains',
  description: 'Hosts that sandboxed commands may reach',
})

export const DENIED_DOMAINS = defineSetting({
  ...DENIES,
  key: 'sandbox.network.deniedDomains',
  mistakenFor: ['denyDomains', 'blockedDomains', 'disallowedDomains', 'deny'].map((name) => `sandbox.network.${name}`),
  description: 'Hosts that they may not reach',
})

export const ALLOW_LOCAL_BINDING = defineSetting({
  key: 'sandbox.network.allowLocalBinding',
  section,
  schema: SWITCH,
  default: false,
  trust: harmlessWhen(false),
  description: "On macOS: lets sandboxed commands listen on ports, and reach this machine's own servers",
})

export const ALLOW_WRITE = defineSetting({
  ...GRANTS,
  key: 'sandbox.filesystem.allowWrite',
  description: 'Further paths that sandboxed commands may write',
})

export const DENY_WRITE = defineSetting({
  ...DENIES,
  key: 'sandbox.filesystem.denyWrite',
  mistakenFor: ['sandbox.filesystem.deniedWrite', 'sandbox.filesystem.readOnly'],
  description: 'Paths that they may not write',
})

export const DENY_READ = defineSetting({
  ...DENIES,
  key: 'sandbox.filesystem.denyRead',
  mistakenFor: ['sandbox.filesystem.deniedRead', 'sandbox.filesystem.deny'],
  description: 'Paths that they may not read',
})

export const SANDBOX_SETTINGS = [
  SANDBOX,
  AUTO_ALLOW,
  ALLOW_UNSANDBOXED,
  ALLOWED_DOMAINS,
  DENIED_DOMAINS,
  ALLOW_LOCAL_BINDING,
  ALLOW_WRITE,
  DENY_WRITE,
  DENY_READ,
]
