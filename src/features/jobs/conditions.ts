import type {OutputSchema} from './output-schema.js'

export const DEFAULT_VERIFY_ATTEMPTS = 3

/** What a job must achieve beyond the model saying that it is done. */
export interface Conditions {
  schema?: OutputSchema
  verify?: {command: string; attempts: number}
  /** Patterns of the files that must end as they began. */
  protect?: string[]
  /** The models that take over, in turn, from an attempt that fails. */
  retryWith?: string[]
  rollbackOnFailure?: boolean
  failOnDenial?: boolean
  assessGoal?: boolean
  /** Fills in `checkpoint` and `changed_files`, which costs a snapshot. */
  reportChanges?: boolean
  /** More prompts may follow, so background commands outlive this job. */
  staysOpen?: boolean
}
