import type {Labels} from './labels.js'
import type {Message} from './messages.js'
import type {Denial} from './permissions.js'
import type {ToolSpec} from './tool.js'
import type {UsageRecord} from './usage.js'

export const SESSION_FORMAT = 1
/** The key in `ToolState` of how often the conversation has been compacted. It is counted from the log. */
export const COMPACTIONS = 'compactions'

/** The part of every request that stays the same within a conversation. */
export interface Prefix {
  system: string
  tools: ToolSpec[]
  /** The system-prompt flags that it was built with. */
  flags: {systemPrompt?: string; appendSystemPrompt?: string}
}

export type EntryBody =
  /** The first line. `forkedFrom` and `clearedFrom` are session ids; `repository` is a linked worktree's main one. */
  | {
      type: 'session'
      version: number
      sessionId: string
      cwd: string
      repository?: string
      gitBranch?: string
      forkedFrom?: string
      clearedFrom?: string
    }
  /** Thinking blocks from before a prefix are never sent again. */
  | {type: 'prefix'; prefix: Prefix}
  /** `prompt` is what the user typed, on the message that starts a turn. */
  | {type: 'message'; message: Message; prompt?: string}
  /** Written once, in the log of the session that paid; a fork does not copy it. */
  | ({type: 'usage'; subAgent?: string; labels?: Labels} & UsageRecord)
  /** Stands for all the messages before it. */
  | {type: 'compaction'; messages: Message[]}
  | {type: 'state'; key: string; value: unknown}
  | {type: 'denial'; denial: Denial}
  /** Its parent is an earlier entry, from which the conversation goes on. */
  | {type: 'rewind'}

/** One line of a session log. `time` is ISO 8601. */
export type Entry = EntryBody & {id: string; parent: string | null; time: string}
