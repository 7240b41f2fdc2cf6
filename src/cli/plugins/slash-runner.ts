import {format, stripVTControlCharacters} from 'node:util'
import type {Command, Interfaces} from '@oclif/core'
import {CcError, errorCode, messageOf, UsageError} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import {formatCount} from '../../core/text.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/types.js'
import {describeCommand} from '../../features/help/help.js'
import type {Conversation as PluginConversation} from '../../plugin-api.js'
import {ConversationLink, promptInputOf} from './conversation-link.js'
import {supervise} from './supervisor.js'

export const MAX_PLUGIN_OUTPUT = 1_000_000

export interface OclifRun {
  command: Command.Loadable
  argv: string[]
  config: Interfaces.Config
  /** Undefined for one of this package's commands, which is given the live conversation as well. */
  plugin: string | undefined
  /** Its name in the table. */
  name: string
  isPrompt: boolean
}

type ParseInput = {args?: Record<string, object>}

/** An oclif command, with the protected members that the runner needs. */
interface Instance {
  _run(): Promise<unknown>
  parse(input?: ParseInput, argv?: string[]): Promise<unknown>
  jsonEnabled(): boolean
}

type CommandClass = ParseInput & (new (argv: string[], config: Interfaces.Config) => Instance)

/** oclif words its parser's errors for a shell. */
function forConversation(message: string, {name, command}: OclifRun): string {
  const mayBeText =
    /^Unexpected argument/.test(message) || (command.strict === false && /^Nonexistent flag/.test(message))
  const hint = mayBeText ? 'If that is part of a text, put the whole text in quotes. ' : ''
  return message.replace(
    /(?:\n\nNote: .*\nAlternatively, .*)?\nSee more help with --help/,
    () => `\n${hint}Type /help ${name} for its arguments.`,
  )
}

/** One run of an oclif command, which leaves the terminal and stdin to the front end. */
class Invocation {
  private output = ''
  private readonly link: ConversationLink
  private readonly label: string

  constructor(
    private readonly run: OclifRun,
    private readonly call: SlashCall,
  ) {
    this.link = new ConversationLink(call.conversation, call.channel)
    this.label = `/${run.name}${run.plugin ? ` (plugin ${run.plugin})` : ''}`
  }

  async outcome(): Promise<SlashOutcome> {
    const {run, call, link} = this
    const sessionBefore = call.conversation.session.id
    const {result, status} = await this.execute().finally(() => this.keepTextIfStopped())
    const {text} = this
    if (status !== 0)
      throw new CcError(run.plugin || !text ? `${text}\n${this.label} failed with status ${status}.`.trim() : text)
    const outcome = {text, conversationChanged: call.conversation.session.id !== sessionBefore}
    const prompt = run.isPrompt ? promptInputOf(result) : undefined
    if (prompt) return {...outcome, prompt}
    if (!run.isPrompt || text || link.outcome) return {...outcome, outcome: link.outcome}
    throw new CcError(`${this.label} returned no prompt. Its run() must return the text to send.`)
  }

  private get text(): string {
    const text = this.output.replace(/\n$/, '')
    if (!this.run.plugin) return text
    const cut = text.length > MAX_PLUGIN_OUTPUT ? `\n[Cut at ${formatCount(MAX_PLUGIN_OUTPUT)} characters.]` : ''
    return stripVTControlCharacters(text.slice(0, MAX_PLUGIN_OUTPUT)) + cut
  }

  /** The front end reports only the interruption, but what was done before it still matters. */
  private keepTextIfStopped(): void {
    const {signal, emit} = this.call.channel
    if (!signal.aborted || this.text === '') return
    emit({type: 'notice', text: this.text})
    this.output = ''
  }

  private write(text: string): void {
    if (!this.run.plugin || this.output.length <= MAX_PLUGIN_OUTPUT + 1) this.output += text
  }

  private async execute(): Promise<{result?: unknown; status: number}> {
    const {label, link, call} = this
    const work = async (conversation: PluginConversation): Promise<unknown> =>
      (await this.instantiate(conversation))._run()
    const exitCodeBefore = process.exitCode
    try {
      process.exitCode = undefined
      const result = await (this.run.plugin
        ? supervise({label, link, work, write: (text) => this.write(text)}, call)
        : work(link.api(call.channel.signal)))
      return {result, status: Number(process.exitCode ?? 0)}
    } catch (error) {
      if (errorCode(error) !== 'EEXIT') throw this.failureOf(error)
      return {status: (error as {oclif?: {exit?: number}}).oclif?.exit ?? 0}
    } finally {
      process.exitCode = exitCodeBefore
      await link.close()
    }
  }

  private async instantiate(cc: PluginConversation): Promise<Instance> {
    const {command, argv, config, plugin} = this.run
    const {conversation, channel, table, args} = this.call
    const Class = (await command.load()) as unknown as CommandClass
    const instance = new Class(argv, config)
    const parse = instance.parse.bind(instance)
    const warn = (text: string): void => this.link.channel.emit({type: 'warning', text})
    return Object.assign(instance, {
      cc,
      ...(!plugin && {live: {conversation, channel, table, args}}),
      log: (message: unknown = '', ...values: unknown[]) =>
        instance.jsonEnabled() || this.write(`${format(message, ...values)}\n`),
      logJson: (json: unknown) => this.write(`${JSON.stringify(json, null, 2)}\n`),
      logToStderr: (message: unknown = '', ...values: unknown[]) => warn(format(message, ...values)),
      warn(input: string | Error) {
        warn(messageOf(input))
        return input
      },
      error(input: string | Error, {exit = 2}: {exit?: number | false} = {}) {
        if (exit === false) return warn(messageOf(input))
        throw new CcError(messageOf(input))
      },
      // oclif would take a missing argument from stdin, where the user's next lines are.
      parse(input: ParseInput = Class, argv?: string[]) {
        const args = Object.entries(input.args ?? {}).map(([name, arg]) => [name, {...arg, ignoreStdin: true}])
        return parse({...input, args: Object.fromEntries(args)}, argv)
      },
    })
  }

  /** What the command logged before it failed is often the explanation, so it is kept. */
  private failureOf(error: unknown): unknown {
    if (error instanceof Halt || this.call.channel.signal.aborted) return error
    const {plugin} = this.run
    const message = forConversation(messageOf(error), this.run)
    const isUsage = error instanceof UsageError || (error instanceof Error && 'parse' in error)
    const lines = [this.text, plugin ? `${this.label}: ${message}` : message]
    return new (isUsage ? UsageError : CcError)(lines.filter(Boolean).join('\n'))
  }
}

export function runOclifCommand(run: OclifRun, call: SlashCall): SlashOutcome | Promise<SlashOutcome> {
  const listed = call.table.find(run.name)
  if (listed && run.argv.length === 1 && run.argv[0] === '--help') return {text: describeCommand(listed)}
  return new Invocation(run, call).outcome()
}
