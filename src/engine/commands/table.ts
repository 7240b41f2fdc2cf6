import fs from 'node:fs'
import {splitArguments} from '../../config/placeholders.js'
import {CcError, errorCode, UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {parseSlashLine} from '../../core/slash-line.js'
import {upgradeNotice} from '../../platform/upgrade.js'
import type {Conversation} from '../conversation.js'
import type {Setup} from '../setup.js'
import type {Command} from './command.js'
import {Names} from './names.js'
import {slashCommandsOf} from './slash-adapter.js'
import {
  type CommandSource,
  type Completion,
  RANKS,
  type RankedCommands,
  type SlashCommand,
  type SlashOutcome,
  type SlashTable,
} from './types.js'

const COULD_BE_NAME = /^[\p{L}\p{M}\p{N}_:?-]+$/u

/** Every slash command, under the name that reaches it. */
class Table implements SlashTable {
  private cached?: {names: Names; from: RankedCommands[]}

  constructor(
    private readonly sources: readonly CommandSource[],
    private readonly conversation: Conversation | undefined,
  ) {}

  list(): SlashCommand[] {
    return this.names().commands
  }

  find(name: string): SlashCommand | undefined {
    return this.names().find(name.replace(/^\//, ''))
  }

  isCommand(line: string): boolean {
    const parsed = parseSlashLine(line)
    if (!parsed) return false
    const {name, args} = parsed
    if (name === '') return args === ''
    if (this.names().find(name)) return true
    // "/tmp is full" speaks of a folder.
    return COULD_BE_NAME.test(name) && !(args !== '' && fs.existsSync(`/${name}`))
  }

  async run(line: string, channel: Channel, piped?: string): Promise<SlashOutcome> {
    const conversation = this.conversation as Conversation
    const {name = '', args = ''} = parseSlashLine(line) ?? {}
    const known = this.find(name || 'help')
    const command = known && !known.isStale?.() ? known : await this.findLate(name)
    const {interactive} = conversation.options
    if (command.terminalOnly && !interactive)
      throw new UsageError(`/${command.name} needs a terminal. Start "cc agent" without -p, and type it there.`)
    if (args === '' && command.argumentPrompt) {
      // A script must not take the reminder for a result.
      if (!interactive) throw new UsageError(command.argumentPrompt)
      return {text: command.argumentPrompt}
    }
    try {
      const outcome = await command.run({args, words: splitArguments(args), conversation, channel, table: this, piped})
      return outcome.prompt ? {...outcome, prompt: {typed: line.trim(), ...outcome.prompt}} : outcome
    } catch (error) {
      // An upgrade removes the files that a command would load.
      const isMissing = /^(ENOENT|MODULE_NOT_FOUND)$/.test(errorCode(error) ?? '')
      const notice = isMissing && upgradeNotice(conversation.project.host)
      throw notice ? new CcError(notice) : error
    }
  }

  async complete(line: string): Promise<Completion[]> {
    return (await import('./complete.js')).complete(this, line, this.conversation as Conversation)
  }

  problems(): string[] {
    const {clashes} = this.names()
    return [...this.sources.flatMap((source) => source.problems?.() ?? []), ...clashes]
  }

  async reload(): Promise<void> {
    for (const source of this.sources) source.reload?.()
  }

  /** The file may have been saved since the table was read, or the server may still be connecting. */
  private async findLate(name: string): Promise<SlashCommand> {
    await Promise.all(this.sources.map((source) => source.waitFor?.(name)))
    await this.reload()
    const command = this.find(name)
    if (command) return command
    throw (await import('./suggest.js')).unknownCommand(name, this.list())
  }

  private names(): Names {
    const from = this.sources.map((source) => source.commands())
    if (this.cached?.from.every((each, index) => each === from[index])) return this.cached.names
    const names = new Names(RANKS.map((rank) => from.flatMap((each) => each[rank] ?? [])))
    this.cached = {names, from}
    return names
  }
}

/** Reads no source until a command is looked up. Without a conversation, commands can only be listed. */
export function openTable(
  setup: Setup,
  commands: readonly Command[],
  sources: readonly CommandSource[],
  conversation: Conversation | undefined,
): SlashTable {
  const registered = {builtin: slashCommandsOf(commands, setup)}
  return new Table([{commands: () => registered}, ...sources], conversation)
}
