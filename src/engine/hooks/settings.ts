import {defineSetting, harmlessWhen, SWITCH, TEXT_LIST} from '../../core/setting.js'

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

export const HTTP_HOOK_URLS = defineSetting({
  key: 'allowedHttpHookUrls',
  section,
  schema: TEXT_LIST,
  merge: 'list',
  restricts: true,
  description: 'The only URLs that `http` hooks may call; `*` stands for any text',
})

export const HTTP_HOOK_VARIABLES = defineSetting({
  key: 'httpHookAllowedEnvVars',
  section,
  schema: TEXT_LIST,
  merge: 'list',
  restricts: true,
  description: 'The only variables that the headers of `http` hooks may hold',
})

export const HOOK_SETTINGS = [HOOKS, DISABLE_ALL_HOOKS, MANAGED_HOOKS_ONLY, HTTP_HOOK_URLS, HTTP_HOOK_VARIABLES]
