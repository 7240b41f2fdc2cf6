import type {PluginReport} from '../../cli/plugins/report.js'
import type {CommandInfo, CommandTable, Completion, SlashOutcome} from '../../core/commands.js'
import type {Channel} from '../../core/events.js'
import type {Conversation} from '../conversation.js'

export const CATEGORIES = ['Conversation', 'Model', 'Context', 'Display', 'Tools', 'Automation', 'Custom'] as const

export interface SlashCall {
  /** The text after the name, as typed. */
  args: string
  /** The same, split at spaces outside quotes. */
  words: string[]
  conversation: Conversation
  channel: Channel
  table: SlashTable
}

/** A failure is thrown as a CcError; wrong arguments as a UsageError. */
export type SlashHandler = (call: SlashCall) => SlashOutcome | Promise<SlashOutcome>

export type {Completion, SlashOutcome}

export interface SlashCommand extends CommandInfo {
  /** Shown instead of running it when it is given no arguments. */
  argumentPrompt?: string
  /** Candidates for the last of `words`, which may be empty. The table filters and ranks them. */
  complete?(words: string[], conversation: Conversation, table: SlashTable): Completion[] | Promise<Completion[]>
  load(): Promise<SlashHandler>
}

export type BuiltIn = Omit<SlashCommand, 'source' | 'category'> & {category: (typeof CATEGORIES)[number]}

export interface SlashTable extends CommandTable {
  list(): SlashCommand[]
  find(name: string): SlashCommand | undefined
  /** Name clashes, and files and plugins that could not be loaded, a sentence each. */
  problems(): string[]
  plugins(): PluginReport[]
  /** Reads the macros and skills again. */
  reload(): Promise<void>
  /** Reads the plugins again: their manifests now, and their code when it next runs. */
  reloadPlugins(): Promise<void>
}
