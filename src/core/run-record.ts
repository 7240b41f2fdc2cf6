import type {FileDiff} from './checkpoints.js'

/** The key of a run's record in a session's state. A new type of entry would be a damaged line to 0.1.0. */
export const OUTCOME = 'outcome'

/** One run of the `--verify` command. */
export interface Check {
  command: string
  passed: boolean
  output: string
}

/** One model's try at a run. */
export interface AttemptRecord {
  model?: string
  checks: Check[]
  /** Null when no checkpoint tells what changed. */
  diff: FileDiff[] | null
  rolledBack: boolean
}

/** How a run ended. It holds the diffs themselves, since a worktree or a CI runner takes its checkpoints along. */
export interface RunRecord {
  subtype: string
  /** The answer, or on failure what went wrong. */
  result: string
  durationMs: number
  attempts: AttemptRecord[]
  /** The last notices and warnings, such as what a rollback left. */
  notes: string[]
}
