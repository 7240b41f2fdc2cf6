import type {Project} from '../config/project.js'
import type {Catalog} from '../core/catalog.js'
import type {CommandInfo} from '../core/commands.js'
import type {Host} from '../core/host.js'
import type {RunOptions} from '../core/run-options.js'
import type {CommandScope, SlashTable} from './commands/types.js'
import type {Contributions, Conversation} from './conversation.js'

/** Something that is done only if a person agrees, before their conversation opens. */
export interface Offer {
  lines: string[]
  question: string
  /** The first is what a stray Enter picks. */
  choices: {
    label: string
    description: string
    run?(scope: {say(text: string): void; warn(text: string): void; commands(): Promise<CommandInfo[]>}): Promise<void>
  }[]
}

/** The registry as the engine uses it. It names no feature, so that a feature's command can be handed it. */
export interface Registered extends Catalog {
  prepare(project: Project, warn: (text: string) => void): Promise<void>
  offers(project: Project): Promise<Offer[]>
  check(project: Project, options: RunOptions): void
  join(conversation: Conversation): Contributions
  openCommands(scope: CommandScope): Promise<SlashTable>
}

/** What every conversation of a program is opened from. */
export interface Setup {
  host: Host
  registry: Registered
}
