import {parseDuration} from '../../core/duration.js'
import {UsageError} from '../../core/errors.js'
import type {RunOptions} from '../../core/run-options.js'
import {defineFlags, type Values} from '../../engine/commands/index.js'
import type {Conditions} from './job.js'

export const DEFAULT_VERIFY_ATTEMPTS = 3
const RESULT = {helpGroup: 'result'}

/** What an unattended run must achieve, and what follows if it does not. */
export const jobFlags = defineFlags({
  timeout: {
    type: 'string',
    helpGroup: 'limit',
    helpValue: 'DURATION',
    description: 'Stop after this long, such as 90, 5m or 1h30m',
  },
  'json-schema': {
    type: 'string',
    ...RESULT,
    helpValue: 'FILE|JSON',
    description: 'The answer must be JSON that fits this schema',
  },
  verify: {
    type: 'string',
    ...RESULT,
    helpValue: 'COMMAND',
    description: 'Succeed only once this passes; a failure goes back to the model',
  },
  'verify-attempts': {
    type: 'integer',
    ...RESULT,
    min: 1,
    helpValue: 'N',
    dependsOn: ['verify'],
    description: `How often --verify is run (default: ${DEFAULT_VERIFY_ATTEMPTS})`,
  },
  'rollback-on-failure': {type: 'boolean', ...RESULT, description: "Undo a failed run's changes to files"},
  'fail-on-denial': {type: 'boolean', ...RESULT, description: 'Fail if any tool call was denied'},
  'goal-assess': {
    type: 'boolean',
    ...RESULT,
    description: "Have the model rate the goal's progress at the end; implies --goal",
  },
})

export type JobFlags = Values<typeof jobFlags>

export function timeoutOf({timeout}: JobFlags): number | undefined {
  return timeout === undefined ? undefined : parseDuration(timeout, '--timeout')
}

/** A bad schema or command is refused here, before any request. */
export async function conditionsOf(flags: JobFlags): Promise<Conditions> {
  const {verify: command, 'json-schema': schema} = flags
  if (command?.trim() === '') throw new UsageError('--verify is empty, so it would check nothing. Give it a command.')
  return {
    schema: schema === undefined ? undefined : (await import('./output-schema.js')).loadOutputSchema(schema),
    verify:
      command === undefined ? undefined : {command, attempts: flags['verify-attempts'] ?? DEFAULT_VERIFY_ATTEMPTS},
    rollbackOnFailure: flags['rollback-on-failure'],
    assessGoal: flags['goal-assess'],
    failOnDenial: flags['fail-on-denial'],
  }
}

/** A rollback is only as good as its snapshots, so it makes them mandatory. */
export function withRollback(options: RunOptions, flags: JobFlags): RunOptions {
  if (!flags['rollback-on-failure']) return options
  if (options.checkpoint === false)
    throw new UsageError('--rollback-on-failure needs checkpoints. Leave out --no-checkpoint.')
  return {...options, checkpoint: true, checkpointRequired: true}
}
