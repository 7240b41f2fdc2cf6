import fs from 'node:fs'
import type {Interfaces} from '@oclif/core'
import {
  bundlesOf,
  configWithPlugins,
  pluginProblems,
  pluginsOf,
  subcommandClashes,
} from '../../cli/plugins/discovery.js'
import {type PluginReport, reportPlugins} from '../../cli/plugins/report.js'
import {oclifCommands} from '../../cli/plugins/slash-commands.js'
import {splitArguments} from '../../config/placeholders.js'
import type {Project} from '../../config/project.js'
import {CcError, UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import type {Workspace} from '../../core/host.js'
import {oncePerText} from '../../core/once.js'
import {nameKey, parseSlashLine} from '../../core/slash-line.js'
import {type MarkdownCommands, markdownCommands} from '../../features/macros/markdown.js'
import {connectionsOf} from '../../features/mcp/index.js'
import {mcpPromptCommands} from '../../features/mcp/prompt-commands.js'
import {statOf} from '../../platform/files.js'
import {upgradeNotice} from '../../platform/upgrade.js'
import {builtInCommands} from '../../slash/builtins/index.js'
import type {Conversation} from '../conversation.js'
import {Names} from './names.js'
import type {Completion, SlashCommand, SlashOutcome, SlashTable} from './types.js'

export interface SlashSources {
  config: Interfaces.Config
  project: Project
  /** Without one, commands can only be listed. */
  conversation?: Conversation
  warn(text: string): void
}

const COULD_BE_NAME = /^[\p{L}\p{M}\p{N}_:?-]+$/u
/** File times lag the clock a little. */
const CLOCK_SLACK_MS = 50

class Table implements SlashTable {
  private files?: MarkdownCommands & {workspace: Workspace; readAt: number}
  private cached?: {names: Names; files: MarkdownCommands; prompts: string}
  private readonly warnOnce = oncePerText((text) => this.sources.warn(text))

  private config: Interfaces.Config

  constructor(private readonly sources: SlashSources) {
    this.config = sources.config
  }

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

  async run(line: string, channel: Channel): Promise<SlashOutcome> {
    const conversation = this.sources.conversation as Conversation
    const {name = '', args = ''} = parseSlashLine(line) ?? {}
    const known = this.find(name || 'help')
    const command = known && !this.isStale(known) ? known : await this.findLate(name)
    if (command.terminalOnly && !conversation.options.interactive)
      throw new UsageError(`/${command.name} needs a terminal. Start "cc agent" without -p, and type it there.`)
    if (args === '' && command.argumentPrompt) {
      // A script must not take the reminder for a result.
      if (!conversation.options.interactive) throw new UsageError(command.argumentPrompt)
      return {text: command.argumentPrompt}
    }
    const handler = await command.load().catch((error: unknown) => {
      const notice = upgradeNotice(this.sources.project.host)
      throw notice ? new CcError(notice) : error
    })
    const outcome = await handler({args, words: splitArguments(args), conversation, channel, table: this})
    return outcome.prompt ? {...outcome, prompt: {typed: line.trim(), ...outcome.prompt}} : outcome
  }

  async complete(line: string): Promise<Completion[]> {
    return (await import('./complete.js')).complete(this, line, this.sources.conversation as Conversation)
  }

  problems(): string[] {
    const {config} = this
    return [
      ...this.markdown().problems,
      ...pluginProblems(config),
      ...this.names().clashes,
      ...subcommandClashes(config),
    ]
  }

  plugins(): PluginReport[] {
    return reportPlugins(this.config, this.list())
  }

  async reloadPlugins(): Promise<void> {
    const {project} = this.sources
    const {forgetCode} = await import('../../cli/plugins/refresh.js')
    forgetCode(pluginsOf(this.config).flatMap(({origin, root}) => (origin === 'shipped' ? [] : root)))
    this.config = await configWithPlugins(project.host.places, project.safeMode)
    this.files = undefined
    project.reload({bundles: bundlesOf(this.config)})
  }

  async reload(): Promise<void> {
    this.files = undefined
  }

  private isStale({file}: SlashCommand): boolean {
    return file !== undefined && (statOf(file)?.ctimeMs ?? Number.POSITIVE_INFINITY) >= (this.files?.readAt ?? 0)
  }

  /** The file may have been saved since the table was read, or the server may still be connecting. */
  private async findLate(name: string): Promise<SlashCommand> {
    if (nameKey(name).startsWith('mcp__')) await this.sources.conversation?.use(connectionsOf).tools?.()
    await this.reload()
    const command = this.find(name)
    if (command) return command
    throw (await import('./suggest.js')).unknownCommand(name, this.list())
  }

  /** Read again whenever the project has been, as after /cd. */
  private markdown(): MarkdownCommands {
    const {project} = this.sources
    if (this.files?.workspace === project.workspace) return this.files
    this.files = {readAt: Date.now() - CLOCK_SLACK_MS, ...markdownCommands(project), workspace: project.workspace}
    for (const problem of this.files.problems) this.warnOnce(problem)
    return this.files
  }

  private names(): Names {
    const connections = this.sources.conversation?.use(connectionsOf)
    const files = this.markdown()
    const fromServers = connections ? mcpPromptCommands(connections) : []
    const prompts = fromServers.map(({name}) => name).join()
    if (this.cached?.files === files && this.cached.prompts === prompts) return this.cached.names
    const {own, plugins} = oclifCommands(this.config)
    const names = new Names([
      [...builtInCommands(), ...own],
      files.project,
      files.user,
      [...plugins, ...files.plugin],
      files.skills,
      fromServers,
      files.untrusted,
    ])
    this.cached = {names, files, prompts}
    return names
  }
}

/** Reads nothing until a command is looked up. */
export function openSlashTable(sources: SlashSources): SlashTable {
  return new Table(sources)
}
