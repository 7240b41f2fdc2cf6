import type {Prefix} from '../../core/entries.js'
import type {CallRules} from '../../core/permissions.js'
import type {Thinking} from '../../core/provider.js'
import type {Hook} from '../hooks/config.js'
import type {Session} from '../sessions/session.js'
import type {TurnLimit} from './budget.js'

/** What sets one agent apart from the others of its conversation. */
export interface Role {
  session: Session
  model: string
  thinking: Thinking
  turns: TurnLimit
  scope: CallRules
  flags: Prefix['flags']
  /** 0 for the agent that the user talks to. */
  depth: number
  subAgent?: string
  /** From the frontmatter of its type, and of those above it. */
  hooks?: readonly Hook[]
  /** Narrows the conversation's tools. */
  mayUse(tool: string): boolean
}
