import type {Project} from '../config/project.js'
import type {Extension} from '../core/extension.js'
import type {RunOptions} from '../core/run-options.js'
import type {SettingDefinition} from '../core/setting.js'
import type {ToolDescription} from '../core/tool-description.js'
import {ToolIndex} from '../core/tool-index.js'
import type {Command} from './commands/command.js'
import type {CommandScope, CommandSource, SlashTable} from './commands/types.js'
import type {Contributions, Conversation} from './conversation.js'
import {bindTools} from './feature-tool.js'
import {ENGINE_SETTINGS} from './settings.js'
import type {Offer, Registered} from './setup.js'

export {type CallContext, type CallScope, featureTool} from './feature-tool.js'
export type {Offer}

/** One capability, as its folder's `index.ts` declares it. Every run loads this much, so it imports the rest late. */
export interface Feature {
  name: string
  /** Made with `defineSetting`. */
  settings?: readonly SettingDefinition[]
  /** Made with `featureTool`. A bare description tells rules and hooks of a tool that `join` may add later. */
  tools?: readonly ToolDescription[]
  /** Throws a UsageError for options that it cannot honour, before anything is opened or stored. */
  check?(project: Project, options: RunOptions): void
  /** Upkeep that must be done before a session is opened. */
  prepare?(project: Project, warn: (text: string) => void): Promise<void>
  /** What it would ask a person about this project, once they have been asked to trust it. */
  offer?(project: Project): Promise<Offer | undefined>
  /** Its part in one conversation: facts, prompt text, and hooks into tool calls. */
  join?(conversation: Conversation): Extension | undefined
  /** Its commands, for the shell and for conversations: `() => import('./commands.js')`. */
  commands?(): Promise<{default: readonly Command[]}>
  /** Slash commands that it finds at run time. */
  commandSource?(scope: CommandScope): Promise<CommandSource>
}

/** The features that the engine is handed. Their order is that of their tools and prompt sections. */
export class Registry implements Registered {
  readonly settings: readonly SettingDefinition[]
  readonly tools: ToolIndex

  constructor(readonly features: readonly Feature[]) {
    this.settings = [...ENGINE_SETTINGS, ...features.flatMap(({settings = []}) => settings)]
    this.tools = new ToolIndex(features.flatMap(({tools = []}) => tools))
  }

  check(project: Project, options: RunOptions): void {
    for (const feature of this.features) feature.check?.(project, options)
  }

  async prepare(project: Project, warn: (text: string) => void): Promise<void> {
    for (const feature of this.features) if (feature.prepare) await feature.prepare(project, warn)
  }

  async offers(project: Project): Promise<Offer[]> {
    return (await Promise.all(this.features.map((feature) => feature.offer?.(project)))).flatMap((each) => each ?? [])
  }

  join(conversation: Conversation): Contributions {
    return {
      tools: bindTools(this.tools.all, conversation),
      extensions: this.features.flatMap((feature) => feature.join?.(conversation) ?? []),
    }
  }

  async openCommands(scope: CommandScope): Promise<SlashTable> {
    const [{openTable}, modules, sources] = await Promise.all([
      import('./commands/table.js'),
      Promise.all(this.features.flatMap((feature) => feature.commands?.() ?? [])),
      Promise.all(this.features.flatMap((feature) => feature.commandSource?.(scope) ?? [])),
    ])
    const commands = modules.flatMap((module) => module.default)
    return openTable({host: scope.project.host, registry: this}, commands, sources, scope.conversation)
  }
}
