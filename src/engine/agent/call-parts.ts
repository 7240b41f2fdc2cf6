// A call such as a patch stands for several simpler ones. Hooks and rules see each of those as if it were made alone.
import type {ToolCall} from '../../core/messages.js'
import type {Verdict} from '../../core/permissions.js'
import type {Effect, Tool} from '../../core/tool.js'

export interface CheckedCall {
  call: ToolCall
  tool: Tool
  effects: Effect[]
}

/** A call that the hooks and the gate have not refused. */
export interface ClearedCall extends CheckedCall {
  verdict: Verdict
  /** What the PreToolUse hooks have to tell the model. */
  notes: string[]
}
