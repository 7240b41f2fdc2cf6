import {MODES} from '../../core/permissions.js'
import {defineSetting, harmlessWhen, SWITCH, TEXT_LIST} from '../../core/setting.js'

const section = 'Permissions, hooks and the sandbox'
const STRICT_MODES = ['plan', 'default', 'manual', 'strict', 'dontask']
const RULE_LIST = {section, schema: TEXT_LIST, merge: 'list', readerChecks: true} as const

export const RULES = {
  deny: defineSetting({
    ...RULE_LIST,
    key: 'permissions.deny',
    trust: 'harmless',
    restricts: true,
    mistakenFor: [
      'disallowedTools',
      'deniedTools',
      ...['denied', 'denies', 'denyList', 'deniedTools', 'disallow', 'disallowed', 'disallowTools', 'disallowedTools']
        .concat('block', 'blocked', 'blockList', 'forbid', 'forbidden')
        .map((name) => `permissions.${name}`),
    ],
    description: '[Rules](permissions.md) for calls that are refused',
  }),
  ask: defineSetting({
    ...RULE_LIST,
    key: 'permissions.ask',
    trust: 'harmless',
    restricts: true,
    mistakenFor: ['permissions.askList', 'permissions.confirm'],
    description: 'Rules for calls that always need your answer',
  }),
  allow: defineSetting({...RULE_LIST, key: 'permissions.allow', description: 'Rules for calls that need no question'}),
}

export const DEFAULT_MODE = defineSetting({
  key: 'permissions.defaultMode',
  section,
  schema: {enum: [...MODES, 'dontAsk', 'strict', 'manual', 'trusted', 'auto', 'autopilot', 'bypass']},
  expected:
    'a permission mode: plan, default (strict), acceptEdits (trusted), workspace, bypassPermissions (autopilot) or dontAsk',
  default: 'default',
  trust: (value) => (STRICT_MODES.includes(String(value).toLowerCase()) ? 'harmless' : 'grant'),
  restricts: true,
  mistakenFor: ['permissionMode', 'defaultPermissionMode', 'permissions.mode', 'permissions.permissionMode'],
  description: 'The mode that a run starts in',
})

export const DISABLE_BYPASS = defineSetting({
  key: 'permissions.disableBypassPermissionsMode',
  section,
  schema: {enum: ['disable', true, false]},
  readerChecks: true,
  merge: 'each',
  trust: 'harmless',
  restricts: true,
  mistakenFor: ['permissions.disableBypassPermissions', 'permissions.disableBypassMode', 'permissions.disableBypass'],
  defaultText: 'off',
  description: '`"disable"` forbids the bypass mode',
})

export const MANAGED_RULES_ONLY = defineSetting({
  key: 'allowManagedPermissionRulesOnly',
  section,
  schema: SWITCH,
  readerChecks: true,
  merge: 'each',
  scope: 'managed',
  restricts: true,
  mistakenFor: ['allowManagedPermissionsOnly', 'allowManagedRulesOnly'],
  defaultText: '`false`',
  description: 'In managed settings: ignores every other allow rule',
})

export const CLASSIFY_ALL_SHELL = defineSetting({
  key: 'autoMode.classifyAllShell',
  section,
  schema: SWITCH,
  default: false,
  merge: 'any',
  trust: harmlessWhen(true),
  restricts: true,
  description: 'Treats read-only commands as the medium tier',
})

export const PERMISSION_SETTINGS = [
  ...Object.values(RULES),
  DEFAULT_MODE,
  DISABLE_BYPASS,
  MANAGED_RULES_ONLY,
  CLASSIFY_ALL_SHELL,
]
