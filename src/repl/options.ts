import type {Host} from '../core/host.js'
import type {RunOptions} from '../core/run-options.js'
import type {Runtime} from '../runtime/runtime.js'
import type {SlashTable} from '../slash/types.js'

export interface ReplOptions {
  host: Host
  run: RunOptions
  /** Sent as if typed, once the REPL has started. */
  prompt?: string
  images: string[]
  verbose: boolean
  openTable(runtime: Runtime, warn: (text: string) => void): Promise<SlashTable>
}
