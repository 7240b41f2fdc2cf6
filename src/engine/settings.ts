import {POLICY_SETTINGS} from '../config/policy.js'
import {ADDITIONAL_DIRECTORIES, ENV} from '../config/project-settings.js'
import {REPL_SETTINGS} from '../config/repl-preferences.js'
import type {SettingDefinition} from '../core/setting.js'
import {MAX_STORE_MIB} from './checkpoints/settings.js'
import {AUTO_COMPACT} from './context/settings.js'
import {HOOK_SETTINGS} from './hooks/settings.js'
import {PERMISSION_SETTINGS} from './permissions/settings.js'
import {PRICING} from './pricing/settings.js'
import {PROVIDER_SETTINGS} from './providers/settings.js'
import {SANDBOX_SETTINGS} from './sandbox/settings.js'

/** The settings that exist with no feature registered, in the order of the manual. */
export const ENGINE_SETTINGS: readonly SettingDefinition[] = [
  ENV,
  ...PROVIDER_SETTINGS,
  PRICING,
  ...POLICY_SETTINGS,
  AUTO_COMPACT,
  MAX_STORE_MIB,
  ...PERMISSION_SETTINGS,
  ADDITIONAL_DIRECTORIES,
  ...HOOK_SETTINGS,
  ...SANDBOX_SETTINGS,
  ...REPL_SETTINGS,
]
