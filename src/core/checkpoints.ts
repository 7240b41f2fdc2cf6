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
  /** The user made the call themselves, so it belongs to no turn. */
  byUser?: boolean
  /** Ends a wait for the store's lock. */
  signal?: AbortSignal
  warn(text: string): void
}

export interface UndoReport {
  restored: string[]
  /** Paths that still hold some of the calls' work, mostly because somebody else changed them too. */
  skipped: string[]
  /** Those of `restored` that changed during a command which does not name them, so a person may have saved them. */
  unnamed: string[]
  /** Whatever else is not as it was before the calls. */
  left: {path: string; why: string}[]
  /** Sentences on what was put back in git, and what still differs there. */
  git: string[]
  /** The safety checkpoint, which holds the undone attempt. Null if no call could have written. */
  checkpoint: string | null
}

/** One file's change: a unified diff, or why there is none. */
export interface FileDiff {
  path: string
  patch?: string
  omitted?: string
}

/** The checkpoints of one run. With checkpoints off, it takes none and reports nulls. */
export interface Checkpointer {
  readonly enabled: boolean
  startTurn(turn: TurnMark): void
  /** Runs a call that may write, with a snapshot before it and a note of what it changed. */
  guard<Result>(call: GuardedCall, run: () => Promise<Result>): Promise<Result>
  /** Counts what PostToolUse hooks wrote, such as a formatter's changes, as part of the last call. */
  afterHooks(hasHookRun: boolean): Promise<void>
  /** Whether a snapshot would bring this file back. */
  canRestore(path: string): boolean
  /** The state before the run, and the files that differ from it now, relative to the working directory. */
  summary(signal?: AbortSignal): Promise<{checkpoint: string | null; changedFiles: string[] | null}>
  /** The function that it returns gives what calls have changed since now, or null if that is not known. */
  watch(): (mayRead: (path: string) => boolean) => Promise<FileDiff[] | null>
  /** Reverts what the calls of this run changed, as /undo does for one turn. */
  undoRun(): Promise<UndoReport>
  /** Ends the run, after which its checkpoints may be pruned. */
  close(): Promise<void>
}
