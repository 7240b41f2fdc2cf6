import type {PluginReport} from '../../cli/plugins/report.js'
import type {Channel, Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {Runtime} from '../conversation.js'

export type SlashKind = 'local' | 'local-ui' | 'prompt'

export const CATEGORIES = ['Conversation', 'Model', 'Context', 'Display', 'Tools', 'Automation', 'Custom'] as const

/** What a command asks its front end to do. Commands never touch the terminal. */
export interface SlashOutcome {
  /** Plain text for the user. It is not added to the conversation. */
  text?: string
  /** Sent to the model, after `text` is shown. */
  prompt?: PromptInput
  /** How the agent runs that the command made itself ended. */
  outcome?: Outcome
  /** Put in the editor, for the user to change and send. */
  editorText?: string
  /** Put on the clipboard. */
  clipboard?: string
  /** The conversation is another one now, or is shorter: the screen should show that. */
  conversationChanged?: boolean
  exit?: boolean
}

export interface SlashCall {
  /** The text after the name, as typed. */
  args: string
  /** The same, split at spaces outside quotes. */
  words: string[]
  runtime: Runtime
  channel: Channel
  table: SlashTable
}

/** A failure is thrown as a CcError; wrong arguments as a UsageError. */
export type SlashHandler = (call: SlashCall) => SlashOutcome | Promise<SlashOutcome>

export interface Completion {
  value: string
  description?: string
}

export interface SlashCommand {
  /** Without the slash. */
  name: string
  aliases?: string[]
  description: string
  kind: SlashKind
  category: string
  /** Its arguments, such as `[on|off]`. */
  usage?: string
  /** Shown instead of running it when it is given no arguments. */
  argumentPrompt?: string
  hidden?: boolean
  /** Needs a person at the REPL, so `-p` refuses it. */
  terminalOnly?: boolean
  /** Whether these arguments only look at or steer work in progress, so that the REPL need not queue them. */
  runsAtOnce?(words: string[]): boolean
  /** `builtin`, `project`, `user`, `plugin`, `skill` or `mcp`. */
  source: string
  /** The plugin that it comes with. */
  plugin?: string
  /** The Markdown file that defines it. */
  file?: string
  /** More lines for `/help name`, such as its subcommands. */
  details?: string
  /** Candidates for the last of `words`, which may be empty. The table filters and ranks them. */
  complete?(words: string[], runtime: Runtime, table: SlashTable): Completion[] | Promise<Completion[]>
  load(): Promise<SlashHandler>
}

export type BuiltIn = Omit<SlashCommand, 'source' | 'category'> & {category: (typeof CATEGORIES)[number]}

export interface SlashTable {
  /** Every command that can be typed, hidden ones included. */
  list(): SlashCommand[]
  find(name: string): SlashCommand | undefined
  /** Whether a line is a command, known or mistyped, and not a prompt such as `/usr/bin/env is missing`. */
  isCommand(line: string): boolean
  /** Runs a line for which `isCommand` holds. An unknown command throws a UsageError with a suggestion. */
  run(line: string, runtime: Runtime, channel: Channel): Promise<SlashOutcome>
  /** Ranked replacements for the last word of a line that begins with a slash. */
  complete(line: string, runtime: Runtime): Promise<Completion[]>
  /** Name clashes, and files and plugins that could not be loaded, a sentence each. */
  problems(): string[]
  plugins(): PluginReport[]
  /** Reads the macros and skills again. */
  reload(): Promise<void>
  /** Reads the plugins again: their manifests now, and their code when it next runs. */
  reloadPlugins(): Promise<void>
}
