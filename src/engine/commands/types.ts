import type {Project} from '../../config/project.js'
import type {CommandInfo, CommandTable, Completion, SlashOutcome} from '../../core/commands.js'
import type {Channel} from '../../core/events.js'
import type {Conversation} from '../conversation.js'

export const CATEGORIES = ['Conversation', 'Model', 'Context', 'Display', 'Tools', 'Automation', 'Custom'] as const
export type Category = (typeof CATEGORIES)[number]

export interface SlashCall {
  /** The text after the name, as typed. */
  args: string
  /** The same, split at spaces outside quotes. */
  words: string[]
  conversation: Conversation
  channel: Channel
  table: SlashTable
  /** What came on stdin, for a command that sends prompts itself. A returned prompt gets it anyway. */
  piped?: string
}

/** A failure is thrown as a CcError; wrong arguments as a UsageError. */
export type SlashHandler = (call: SlashCall) => SlashOutcome | Promise<SlashOutcome>

export type {Completion, SlashOutcome}

export interface SlashCommand extends CommandInfo {
  /** Shown instead of running it when it is given no arguments. */
  argumentPrompt?: string
  /** Candidates for the last of `words`, which may be empty. The table filters and ranks them. */
  complete?(words: string[], conversation: Conversation, table: SlashTable): Completion[] | Promise<Completion[]>
  /** Whether its file has changed since it was read. */
  isStale?(): boolean
  run: SlashHandler
}

export interface SlashTable extends CommandTable {
  list(): SlashCommand[]
  find(name: string): SlashCommand | undefined
  /** Name clashes, and files and plugins that could not be loaded, a sentence each. */
  problems(): string[]
  /** Reads the macros and skills again. */
  reload(): Promise<void>
}

/**
 * Of two commands with one name, the earlier rank keeps it. `shipped` is for a first-party plugin that
 * gives way to the user's, and the last for a project that is not trusted.
 */
export const RANKS = ['builtin', 'project', 'user', 'plugin', 'skill', 'shipped', 'mcp', 'untrusted'] as const
export type RankedCommands = Partial<Record<(typeof RANKS)[number], SlashCommand[]>>

/** What a table is opened for. */
export interface CommandScope {
  project: Project
  /** Without one, commands can only be listed. */
  conversation?: Conversation
  warn(text: string): void
}

/** Slash commands that are found at run time, such as macros. */
export interface CommandSource {
  /** The same object for as long as nothing has changed. */
  commands(): RankedCommands
  /** What could not be loaded, a sentence each. */
  problems?(): string[]
  /** Forgets what it has read. */
  reload?(): void
  /** Resolves once it would know a command of this name, if there is one. */
  waitFor?(name: string): Promise<void>
}
