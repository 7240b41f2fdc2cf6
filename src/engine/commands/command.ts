// A command is one function. `cc name` (cli/shell-adapter.ts) and `/name` (slash-adapter.ts) each give it a context.
import type {Project} from '../../config/project.js'
import type {Channel} from '../../core/events.js'
import type {Host} from '../../core/host.js'
import type {ProjectOptions} from '../../core/run-options.js'
import type {Conversation} from '../conversation.js'
import type {Setup} from '../setup.js'
import type {Args, Flags, Values} from './flags.js'
import {type Parsed, parseWords, type Syntax} from './parse.js'
import type {ShellSide, ShellSideOptions} from './shell-side.js'
import type {Category, SlashCall, SlashCommand, SlashOutcome, SlashTable} from './types.js'

/** What an adapter gives a command. Its functions may be destructured. */
export interface CommandContext {
  /** The words after the command's name, not yet parsed. */
  words: string[]
  /** In a conversation, the text after the slash command's name, as it was typed. */
  typed: string | undefined
  /** Undefined in a shell. */
  conversation: Conversation | undefined
  /** In a shell it has no approver, is never aborted, and prints notices and warnings on stderr. */
  channel: Channel
  host: Host
  /** For opening conversations of its own. */
  setup: Setup
  /** The working directory and the plugins' files; in a conversation, all that its project was opened with. */
  projectOptions: ProjectOptions
  /** Whether the process's output goes to a terminal. */
  isTerminal: boolean
  /** The conversation's project, or else the working directory's. Any option that is given opens a new one. */
  openProject(options?: Partial<ProjectOptions>): Project
  /** The conversation's slash commands, or else those that one would have in `project`. */
  commands(project?: Project): Promise<SlashTable>
  /** Prints a line as it is. */
  log(text: string): void
  /** Prints `data` under --json, else the text, with control characters made harmless. */
  report(json: boolean | undefined, data: unknown, text: () => string): void
  warn(text: string): void
  /** All of stdin; a person at a terminal is shown `hint` first. A conversation has no stdin. */
  readStdin?(hint: string): Promise<string>
  /** Aborted by Ctrl+C, for work that would outlive the process. A shell then exits at once. */
  interruption(): AbortSignal
  /** Takes over the process's signals, for a command that runs long. Undefined in a conversation. */
  shellSide?(options: ShellSideOptions): Promise<ShellSide>
  /** Whether there is a person to ask. */
  canConfirm: boolean
  /** Anything but yes is no. */
  confirm(question: string): Promise<boolean>
}

/** A handler names the flags and arguments that it reads, and the compiler checks them against the definition. */
export type Call<F = object, A = object> = CommandContext & Parsed<F, A>

/** For a command that must see its words before they are parsed, or catch the parser's errors. */
export type RawCall<F = object, A = object> = CommandContext & {parse(words?: readonly string[]): Call<F, A>}

/** Nothing for success, an exit code, or what a conversation's front end should do. A failure may also be thrown. */
// biome-ignore lint/suspicious/noConfusingVoidType: most commands return nothing
export type CommandResult = void | number | SlashOutcome

/** How a command appears in a conversation. */
export interface SlashSpec
  extends Pick<SlashCommand, 'aliases' | 'usage' | 'argumentPrompt' | 'terminalOnly' | 'runsAtOnce' | 'complete'> {
  /** By default, the command's own. */
  name?: string
  /** By default, Tools. */
  category?: Category
  kind?: SlashCommand['kind']
  /** The only flags that help and completion offer in a conversation. */
  flags?: readonly string[]
}

interface Spec<F extends Flags, A extends Args> extends Syntax<F, A> {
  /** As typed after `cc`, such as `checkpoint list`. */
  name: string
  description: string
  /** A line for lists, where the description is long. */
  summary?: string
  examples?: readonly string[]
  /** Replaces the usage lines of `--help`. */
  usage?: readonly string[]
  /** Other whole names, such as `checkpoint rewind`. */
  aliases?: readonly string[]
  hiddenAliases?: readonly string[]
  hidden?: boolean
  /** Makes `/name`, which also reaches the commands under it, but for those with `slash: false`. */
  slash?: SlashSpec | false
  /** False leaves it out of the shell. */
  shell?: false
}

export interface Command extends Spec<Flags, Args> {
  run(context: CommandContext): CommandResult | Promise<CommandResult>
}

type Handler<Given> = (call: Given) => CommandResult | Promise<CommandResult>
type Handlers<F, A> = {run: Handler<Call<F, A>>; runRaw?: never} | {runRaw: Handler<RawCall<F, A>>; run?: never}
type None = Record<never, never>

export function defineCommand<const F extends Flags = None, const A extends Args = None>(
  definition: Spec<F, A> & Handlers<NoInfer<Values<F>>, NoInfer<Values<A>>>,
): Command {
  const {run, runRaw, ...spec} = definition
  return {
    ...spec,
    run(context) {
      const parse = (words: readonly string[] = context.words) => ({...context, ...parseWords<F, A>(words, definition)})
      return runRaw ? runRaw({...context, parse}) : run?.(parse())
    },
  }
}

interface SlashDefinition extends Omit<SlashSpec, 'flags'> {
  name: string
  description: string
  run(call: SlashCall): SlashOutcome | Promise<SlashOutcome>
}

/** A command for conversations only, which takes free text and so has no flags to parse. */
export function defineSlashCommand({name, description, run, ...slash}: SlashDefinition): Command {
  return {
    name,
    description,
    slash,
    shell: false,
    async run({typed = '', words, conversation, channel, commands}) {
      return run({args: typed, words, conversation: conversation as Conversation, channel, table: await commands()})
    },
  }
}
