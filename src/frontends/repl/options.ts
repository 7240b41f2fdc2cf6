import type {Host} from '../../core/host.js'
import type {RunOptions} from '../../core/run-options.js'
import type {SlashTable} from '../../engine/commands/types.js'
import type {Runtime} from '../../engine/conversation.js'

export interface ReplOptions {
  host: Host
  run: RunOptions
  /** Sent as if typed, once the REPL has started. */
  prompt?: string
  images: string[]
  verbose: boolean
  openTable(runtime: Runtime, warn: (text: string) => void): Promise<SlashTable>
}
