import type {Effect} from './tool.js'

/** The prompt that later calls belong to. */
export interface TurnMark {
  sessionId: string
  /** The id of the prompt's entry in the session log. */
  entryId: string
  prompt: string
}

export interface GuardedCall {
  label: string
  effects: readonly Effect[]
  warn(text: string): void
}

export interface UndoReport {
  restored: string[]
  /** Paths that have changed again since, and were left alone. */
  skipped: string[]
}

/** The checkpoints of one run. With checkpoints off, it takes none and reports nulls. */
export interface Checkpointer {
  startTurn(turn: TurnMark): void
  /** Runs a call that may write, with a snapshot before it and a note of what it changed. */
  guard<Result>(call: GuardedCall, run: () => Promise<Result>): Promise<Result>
  /** Whether a snapshot would bring this file back. */
  canRestore(path: string): boolean
  /** The state before the run, and the files that differ from it now, relative to the working directory. */
  summary(): Promise<{checkpoint: string | null; changedFiles: string[] | null}>
  /** Reverts what the calls of this run changed, as /undo does for one turn. */
  undoRun(): Promise<UndoReport>
}
