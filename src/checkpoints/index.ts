import type {Project} from '../config/project.js'
import type {Checkpointer} from '../core/checkpoints.js'
import type {CheckpointOptions} from '../core/run-options.js'

export function createCheckpointer(_project: Project, _options: CheckpointOptions): Checkpointer {
  return {
    startTurn: () => {},
    guard: (_call, run) => run(),
    canRestore: () => false,
    summary: async () => ({checkpoint: null, changedFiles: null}),
    undoRun: async () => ({restored: [], skipped: []}),
  }
}
