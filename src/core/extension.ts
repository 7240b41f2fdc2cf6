import type {Approval, ApprovalRequest} from './approver.js'
import type {SlashOutcome} from './commands.js'
import type {Channel} from './events.js'
import type {Effect, Tool, ToolState} from './tool.js'

/** How a feature joins a run. Every part is optional, and a feature that is not in use adds nothing. */
export interface Extension {
  /** Asked before each prompt. A list that differs from the last one costs the prompt cache. `signal` ends any wait. */
  tools?(signal?: AbortSignal): Tool[] | Promise<Tool[]>
  /** A count that rises when its tools change within a turn, so that `tools` is asked again. */
  toolChanges?(): number
  /** Changes how the tools that an agent may use are put before it, as by folding many into one. */
  arrangeTools?(tools: Tool[]): Promise<Tool[]>
  /** A section of the system prompt, read when a conversation starts and frozen with it. */
  system?(): string | undefined | Promise<string | undefined>
  /**
   * Standing facts by name, asked before each prompt and after a compaction.
   * The model is told one whenever its text differs from what the conversation last said.
   */
  facts?(state: ToolState): Facts | Promise<Facts>
  /** Text that goes with one prompt, such as the editor's selection. */
  promptContext?(prompt: string, signal: AbortSignal): Promise<string | undefined>
  /** Answers an approval in place of the terminal; undefined leaves it to the terminal. */
  approve?(request: ApprovalRequest, channel: Channel): Promise<Approval | undefined>
  /** Whether `approve` may write the file itself, so that a checkpoint must come first. */
  writesOnApproval?(): boolean
  /** Text for the model after a call that succeeded, such as new diagnostics. */
  afterCall?(effects: readonly Effect[], signal: AbortSignal, state: ToolState): Promise<string | undefined>
  /** Asks the person at the REPL what is to follow a turn that ended well, and does it. */
  afterTurn?(channel: Channel): Promise<SlashOutcome | undefined>
  /** What has happened since it was last asked, such as the end of a background command. It is told between calls. */
  news?(): string[]
  /** Keeps a `# note`, and says where. */
  remember?(note: string, state: ToolState): Promise<string>
  close?(): Promise<void>
}

export type Facts = Record<string, string | undefined>

/** The fact that describes the project at one moment. A compaction drops it, since it is then told anew. */
export const OVERVIEW = 'overview'
