import type {PluginContext} from './types.js'

interface Work {
  /** 16 hexadecimal digits. */
  id: string
  /** The run, or for a sub-agent's work the tool call that started it. A run has none. */
  parentId?: string
  /** 32 hexadecimal digits, shared by all the work of one run. */
  runId: string
  sessionId: string
  /** In milliseconds since 1970. */
  startedAt: number
  endedAt: number
  /** A short word for how it failed, which holds nobody's text. For a run it is a result's `subtype`. */
  error?: string
  /** The type of the sub-agent that did it. */
  subAgent?: string
  /** What `cc cost --by` knows it by. */
  labels: {user?: string; repo?: string; branch?: string; tags?: Record<string, string>}
}

export interface Spending {
  provider: string
  model: string
  /** The counts do not overlap. */
  tokens: {input: number; output: number; cacheRead: number; cacheWrite: number}
  /** Undefined when a model has no price, or gave no counts. */
  costUsd: number | undefined
}

/** An unattended job with its checks and retries, or one turn with a person. It holds the sums of its requests. */
export interface RunActivity extends Work, Spending {
  type: 'run'
}

/** One attempt to get a reply, so a retry is another. */
export interface RequestActivity extends Work, Spending {
  type: 'request'
  stop?: string
}

export interface ToolActivity extends Work {
  type: 'tool'
  name: string
  callId: string
  input: Record<string, unknown>
  output: string
}

export type Activity = RunActivity | RequestActivity | ToolActivity

/** The default export of `oclif.cc.observer`. It is told of each piece of work as it ends, and nothing waits for it. */
export type Observer = (activity: Activity, cc: PluginContext) => unknown
