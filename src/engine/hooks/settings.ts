import {defineSetting, harmlessWhen, SWITCH} from '../../core/setting.js'

const section = 'Permissions, hooks and the sandbox'

export const HOOKS = defineSetting({
  key: 'hooks',
  section,
  schema: {type: 'object'},
  expected: 'an object of events, such as {"PreToolUse": [...]}',
  readerChecks: true,
  merge: 'each',
  restricts: true,
  description: 'Commands to run at points in a session; see [hooks](hooks.md)',
})

export const DISABLE_ALL_HOOKS = defineSetting({
  key: 'disableAllHooks',
  section,
  schema: SWITCH,
  default: false,
  trust: harmlessWhen(false),
  restricts: true,
  mistakenFor: ['disableHooks'],
  description: 'Runs only managed hooks; in managed settings, none at all',
})

export const MANAGED_HOOKS_ONLY = defineSetting({
  key: 'allowManagedHooksOnly',
  section,
  schema: SWITCH,
  default: false,
  scope: 'managed',
  restricts: true,
  description: 'In managed settings: runs no other hooks',
})

export const HOOK_SETTINGS = [HOOKS, DISABLE_ALL_HOOKS, MANAGED_HOOKS_ONLY]
