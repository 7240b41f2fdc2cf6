import {isDeepStrictEqual} from 'node:util'
import type {Prefix} from '../../core/entries.js'
import type {Facts} from '../../core/extension.js'
import {reminderBlock, type TextBlock} from '../../core/messages.js'
import type {ToolSpec} from '../../core/tool.js'
import {FACT, withdrawalOf} from '../sessions/history.js'
import type {Session} from '../sessions/session.js'

export interface BriefingParts {
  session: Session
  tools(): readonly ToolSpec[]
  flags: Prefix['flags']
  system(flags: Prefix['flags']): Promise<string>
  facts(): Promise<Facts>
}

/** What an agent is told besides the conversation: a frozen prefix, and facts appended whenever they change. */
export class Briefing {
  constructor(private readonly parts: BriefingParts) {}

  /** The stored prefix, unless the tools or the flags differ from it. A flag that is not given keeps its stored value. */
  async prefix(): Promise<Prefix> {
    const {prefix} = this.parts.session.branch
    const same = prefix && isDeepStrictEqual([prefix.tools, prefix.flags], [this.specs(), this.flags()])
    return same ? prefix : this.renewPrefix()
  }

  /** Storing a prefix also drops the thinking blocks that were bound to the one before. */
  async renewPrefix(): Promise<Prefix> {
    const flags = this.flags()
    const prefix = {system: await this.parts.system(flags), tools: this.specs(), flags}
    this.parts.session.append({type: 'prefix', prefix})
    return prefix
  }

  /** The facts that the conversation does not hold yet. */
  async news(): Promise<TextBlock[]> {
    const told = this.parts.session.branch.history.facts
    const facts = await this.parts.facts()
    const names = new Set([...Object.keys(facts).filter((name) => facts[name]), ...told.keys()])
    return [...names]
      .map((name) => reminderBlock(FACT + name, facts[name] || withdrawalOf(name)))
      .filter(({reminder = '', text}) => told.get(reminder.slice(FACT.length)) !== text)
  }

  /** As they read back from the log, so that they compare equal to stored ones. */
  private specs(): ToolSpec[] {
    return JSON.parse(
      JSON.stringify(this.parts.tools().map(({name, description, schema}) => ({name, description, schema}))),
    )
  }

  private flags(): Prefix['flags'] {
    const given = Object.entries(this.parts.flags).filter(([, value]) => value !== undefined)
    return {...this.parts.session.branch.prefixFlags, ...Object.fromEntries(given)}
  }
}
