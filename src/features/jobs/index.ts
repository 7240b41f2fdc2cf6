// Listing commands loads this file, so it holds the flags and imports the code that runs a job late.
import type * as Answering from './answer.js'
import type * as Separate from './separate-run.js'

export {DEFAULT_VERIFY_ATTEMPTS} from './conditions.js'
export {jobs} from './feature.js'
export {checkAgents} from './flag-values.js'
export * from './job-flags.js'
export {type RunResult, Tally} from './result.js'
export * from './run-flags.js'
export * from './run-options.js'
export * from './series.js'

export const answer: typeof Answering.answer = async (...given) => (await import('./answer.js')).answer(...given)

export const runSeparately: typeof Separate.runSeparately = async (...given) =>
  (await import('./separate-run.js')).runSeparately(...given)
