import type {Project} from '../config/project.js'
import type {Catalog} from '../core/catalog.js'
import type {Extension} from '../core/extension.js'
import type {RunOptions} from '../core/run-options.js'
import type {Tool} from '../core/tool.js'
import type {Contributions, Conversation} from './conversation.js'

/** One capability, as its folder's `index.ts` declares it. Every run loads this much, so it imports the rest late. */
export interface Feature {
  name: string
  tools?(conversation: Conversation): Tool[]
  /** Throws a UsageError for options that it cannot honour, before anything is opened or stored. */
  check?(project: Project, options: RunOptions): void
  /** Its part in one conversation: facts, prompt text, and hooks into tool calls. */
  join?(conversation: Conversation): Extension | undefined
}

/** The features that the engine is handed. Their order is that of their tools and prompt sections. */
export class Registry implements Catalog {
  constructor(readonly features: readonly Feature[]) {}

  get featureNames(): string[] {
    return this.features.map(({name}) => name)
  }

  check(project: Project, options: RunOptions): void {
    for (const feature of this.features) feature.check?.(project, options)
  }

  join(conversation: Conversation): Contributions {
    return {
      tools: this.features.flatMap((feature) => feature.tools?.(conversation) ?? []),
      extensions: this.features.flatMap((feature) => feature.join?.(conversation) ?? []),
    }
  }
}
