import {stripVTControlCharacters} from 'node:util'
import type {Command, Interfaces} from '@oclif/core'
import {CcError, errorCode, messageOf, UsageError} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import {formatCount} from '../../core/text.js'
import {describeCommand, pointToHelp, type SlashCall, type SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation as PluginConversation} from '../../plugin-api.js'
import {runRedirected} from '../oclif-workarounds.js'
import {ConversationLink, promptInputOf} from './conversation-link.js'
import {supervise} from './supervisor.js'

export const MAX_PLUGIN_OUTPUT = 1_000_000

export interface OclifRun {
  command: Command.Loadable
  argv: string[]
  config: Interfaces.Config
  plugin: string
  /** Its name in the table. */
  name: string
  isPrompt: boolean
}

/** oclif words its parser's errors for a shell. */
function forConversation(message: string, {name, command}: OclifRun): string {
  const mayBeText =
    /^Unexpected argument/.test(message) || (command.strict === false && /^Nonexistent flag/.test(message))
  return message.replace(
    /(?:\n\nNote: .*\nAlternatively, .*)?\nSee more help with --help/,
    () => `\n${pointToHelp(name, mayBeText)}`,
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
    this.label = `/${run.name} (plugin ${run.plugin})`
  }

  async outcome(): Promise<SlashOutcome> {
    const {run, call, link} = this
    const sessionBefore = call.conversation.session.id
    const {result, status} = await this.execute().finally(() => this.keepTextIfStopped())
    const {text} = this
    if (status !== 0) throw new CcError(`${text}\n${this.label} failed with status ${status}.`.trim())
    const outcome = {text, conversationChanged: call.conversation.session.id !== sessionBefore}
    const prompt = run.isPrompt ? promptInputOf(result) : undefined
    if (prompt) return {...outcome, prompt}
    if (!run.isPrompt || text || link.outcome) return {...outcome, outcome: link.outcome}
    throw new CcError(`${this.label} returned no prompt. Its run() must return the text to send.`)
  }

  private get text(): string {
    const text = this.output.replace(/\n$/, '')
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
    if (this.output.length <= MAX_PLUGIN_OUTPUT + 1) this.output += text
  }

  private async execute(): Promise<{result?: unknown; status: number}> {
    const {label, link, call} = this
    const work = (cc: PluginConversation): Promise<unknown> => this.start(cc)
    const exitCodeBefore = process.exitCode
    try {
      process.exitCode = undefined
      const result = await supervise({label, link, work, write: (text) => this.write(text)}, call)
      return {result, status: Number(process.exitCode ?? 0)}
    } catch (error) {
      if (errorCode(error) !== 'EEXIT') throw this.failureOf(error)
      return {status: (error as {oclif?: {exit?: number}}).oclif?.exit ?? 0}
    } finally {
      process.exitCode = exitCodeBefore
      await link.close()
    }
  }

  private start(cc: PluginConversation): Promise<unknown> {
    return runRedirected(this.run, {
      members: {cc},
      write: (text) => this.write(text),
      warn: (text) => this.link.channel.emit({type: 'warning', text}),
    })
  }

  /** What the command logged before it failed is often the explanation, so it is kept. */
  private failureOf(error: unknown): unknown {
    if (error instanceof Halt || this.call.channel.signal.aborted) return error
    const message = forConversation(messageOf(error), this.run)
    const isUsage = error instanceof UsageError || (error instanceof Error && 'parse' in error)
    const lines = [this.text, `${this.label}: ${message}`]
    return new (isUsage ? UsageError : CcError)(lines.filter(Boolean).join('\n'))
  }
}

export function runOclifCommand(run: OclifRun, call: SlashCall): SlashOutcome | Promise<SlashOutcome> {
  const listed = call.table.find(run.name)
  if (listed && run.argv.length === 1 && run.argv[0] === '--help') return {text: describeCommand(listed)}
  return new Invocation(run, call).outcome()
}
