import type {Channel, Outcome} from './events.js'
import type {PromptInput} from './prompt-input.js'

export type SlashKind = 'local' | 'local-ui' | 'prompt'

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

export interface Completion {
  value: string
  description?: string
}

/** A slash command as it is listed. */
export interface CommandInfo {
  /** Without the slash. */
  name: string
  aliases?: string[]
  description: string
  kind: SlashKind
  category: string
  /** Its arguments, such as `[on|off]`. */
  usage?: string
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
}

/** The slash commands of one conversation. */
export interface CommandTable {
  /** Every command that can be typed, hidden ones included. */
  list(): CommandInfo[]
  find(name: string): CommandInfo | undefined
  /** Whether a line is a command, known or mistyped, and not a prompt such as `/usr/bin/env is missing`. */
  isCommand(line: string): boolean
  /** Runs a line for which `isCommand` holds. An unknown command throws a UsageError with a suggestion. */
  run(line: string, channel: Channel, piped?: string): Promise<SlashOutcome>
  /** Ranked replacements for the last word of a line that begins with a slash. */
  complete(line: string): Promise<Completion[]>
}
