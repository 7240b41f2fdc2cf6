import type {JsonObject} from './json.js'
import type {ToolCall} from './messages.js'
import type {Verdict} from './permissions.js'
import type {Effect, FileChange} from './tool-data.js'

export interface ApprovalRequest {
  call: ToolCall
  subject: string
  effects: readonly Effect[]
  /** "Always" can be offered only when it has `suggestions`. */
  verdict: Verdict
  change?: FileChange
  /** Set when a sub-agent makes the call. */
  agentId?: string
}

export type Approval =
  /** `rules` are saved in place of the verdict's suggestions. */
  | {answer: 'once' | 'always'; rules?: string[]}
  | {answer: 'no'; reason?: string}
  /** Yes, to the call with this input in place of its own. */
  | {answer: 'amended'; input: JsonObject}
  /** The person accepted in their editor, which has written the file itself. */
  | {answer: 'applied'; note: string}

export interface Choice {
  label: string
  description?: string
}

export interface Question {
  text: string
  /** Without choices, the answer is typed. */
  choices?: Choice[]
  /** Typing narrows the choices, and the description of the selected one is shown as a preview. */
  searchable?: boolean
  multiple?: boolean
  /** Lets the person type an answer that is not among the choices. */
  allowOther?: boolean
  secret?: boolean
}

/** A person who can be asked. A run with nobody to ask has no approver, and there ask means deny. */
export interface Approver {
  approve(request: ApprovalRequest, signal: AbortSignal): Promise<Approval>
  /** The chosen labels or the typed text; empty when the person declines to answer. */
  ask(question: Question, signal: AbortSignal): Promise<string[]>
}

/** Anything but yes is no, having nobody to ask included. */
export async function saysYes(approver: Approver | undefined, text: string, signal: AbortSignal): Promise<boolean> {
  const answers = await approver?.ask({text, choices: [{label: 'No'}, {label: 'Yes'}]}, signal)
  return answers?.[0] === 'Yes'
}
