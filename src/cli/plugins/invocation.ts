import {stripVTControlCharacters} from 'node:util'
import type {Command, Interfaces} from '@oclif/core'
import {errorCode} from '../../core/errors.js'
import {formatCount} from '../../core/text.js'
import type {SlashCall} from '../../engine/commands/index.js'
import type {Conversation as PluginConversation} from '../../plugin-api.js'
import {runRedirected} from '../oclif-workarounds.js'
import {ConversationLink} from './conversation-link.js'
import {supervise} from './supervisor.js'

const MAX_PLUGIN_OUTPUT = 1_000_000

export interface CommandRun {
  command: Command.Loadable
  argv: string[]
  config: Interfaces.Config
  plugin: string
  /** `/name (plugin x)`. */
  label: string
  /** Replaces members of `this.cc`. */
  overrides?: Partial<PluginConversation>
}

/** One run of an oclif command in a conversation, which leaves the terminal and stdin to the front end. */
export class Invocation {
  readonly link: ConversationLink
  private output = ''

  constructor(
    private readonly run: CommandRun,
    private readonly call: Pick<SlashCall, 'conversation' | 'channel' | 'piped'>,
  ) {
    this.link = new ConversationLink(call.conversation, call.channel, call.piped)
  }

  /** What it has logged. */
  get text(): string {
    const text = this.output.replace(/\n$/, '')
    const cut = text.length > MAX_PLUGIN_OUTPUT ? `\n[Cut at ${formatCount(MAX_PLUGIN_OUTPUT)} characters.]` : ''
    return stripVTControlCharacters(text.slice(0, MAX_PLUGIN_OUTPUT)) + cut
  }

  async execute(): Promise<{result?: unknown; status: number}> {
    const {run, link, call} = this
    const write = (text: string): void => {
      if (this.output.length <= MAX_PLUGIN_OUTPUT + 1) this.output += text
    }
    const work = (api: PluginConversation): Promise<unknown> => {
      const cc = {...api, ...run.overrides}
      const warn = (text: string): void => link.channel.emit({type: 'warning', text})
      return runRedirected(run, {members: {cc, ccContext: cc}, write, warn})
    }
    const exitCodeBefore = process.exitCode
    try {
      process.exitCode = undefined
      const result = await supervise({label: run.label, plugin: run.plugin, link, work, write}, call)
      return {result, status: Number(process.exitCode ?? 0)}
    } catch (error) {
      if (errorCode(error) !== 'EEXIT') throw error
      return {status: (error as {oclif?: {exit?: number}}).oclif?.exit ?? 0}
    } finally {
      process.exitCode = exitCodeBefore
      await link.close()
    }
  }
}
