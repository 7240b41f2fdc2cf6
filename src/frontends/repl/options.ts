import type {RunOptions} from '../../core/run-options.js'
import type {Setup} from '../../engine/open.js'

export interface ReplOptions {
  setup: Setup
  run: RunOptions
  /** Sent as if typed, once the REPL has started. */
  prompt?: string
  images: string[]
  verbose: boolean
}
