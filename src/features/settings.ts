import type {SettingDefinition} from '../core/setting.js'
import {ENGINE_SETTINGS} from '../engine/settings.js'
import {MCP_SETTINGS} from './mcp/settings.js'
import {STARTING_STYLE} from './output-styles/settings.js'
import {WEB_SEARCH} from './web/settings.js'

/** Every setting, in the order of the manual. */
export const ALL_SETTINGS: readonly SettingDefinition[] = [
  ...ENGINE_SETTINGS,
  STARTING_STYLE,
  WEB_SEARCH,
  ...MCP_SETTINGS,
]
