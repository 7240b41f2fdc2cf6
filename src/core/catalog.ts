import type {SettingDefinition} from './setting.js'
import type {ToolIndex} from './tool-index.js'

/** What the registered features declare, for the parts that may not import them. */
export interface Catalog {
  readonly tools: ToolIndex
  /** Every setting, the engine's own first. */
  readonly settings: readonly SettingDefinition[]
}
