// The plain data of a tool call, which events, approvals and providers carry.
import type {JsonObject} from './json.js'
import type {ImageBlock} from './messages.js'

/** What a call does. Permissions, checkpoints and concurrency decide from this. Paths are absolute. */
export type Effect =
  /** `filtered`: the tool drops what `mayRead` refuses, so only the folder itself needs a verdict. */
  | {kind: 'read'; path: string; filtered?: boolean}
  | {kind: 'write'; path: string}
  | {kind: 'delete'; path: string}
  | {kind: 'exec'; command: string}
  /** `isPrivate`: the host is, or leads to, an address that is not on the public internet. */
  | {kind: 'fetch'; url: string; isPrivate?: boolean}
  | {kind: 'web_search'; query: string}
  | {kind: 'mcp'; server: string; tool: string}
  /** A plugin's command, whose code may do anything. `readOnly` is its author's word. */
  | {kind: 'plugin'; tool: string; readOnly: boolean}
  | {kind: 'agent'; type: string}
  | {kind: 'skill'; name: string}

export function mayWrite(effects: readonly Effect[]): boolean {
  if (effects.some((effect) => effect.kind === 'plugin' && !effect.readOnly)) return true
  return effects.some(({kind}) => kind === 'write' || kind === 'delete' || kind === 'exec' || kind === 'mcp')
}

/** What the model is told about a tool. */
export interface ToolSpec {
  name: string
  description: string
  schema: JsonObject
}

export interface FileChange {
  path: string
  /** Undefined for a new file. */
  before: string | undefined
  /** Undefined for a deleted file. */
  after: string | undefined
}

export interface ToolOutput {
  text: string
  /** The text holds an answer that the user gave. */
  quotesUser?: boolean
  isError?: boolean
  images?: ImageBlock[]
  /** For front ends to draw; the model does not get it. */
  change?: FileChange
  /** In place of `change`, when several files changed. */
  changes?: FileChange[]
  /** The text is what a command printed, so front ends show its end. */
  isPrinted?: boolean
  /** Extra fields of `tool_response` for PostToolUse hooks, under Claude Code's names. */
  hookResponse?: JsonObject
}

/** The diffs that a front end draws for a result. */
export function changesIn({change, changes, isError}: ToolOutput): FileChange[] {
  return isError ? [] : (changes ?? (change ? [change] : []))
}
