import {parseDuration} from '../../core/duration.js'
import {UsageError} from '../../core/errors.js'
import type {RunOptions} from '../../core/run-options.js'
import {defineFlags, type Values} from '../../engine/commands/index.js'
import {type Conditions, DEFAULT_VERIFY_ATTEMPTS} from './conditions.js'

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
  protect: {
    type: 'string',
    ...RESULT,
    multiple: true,
    helpValue: 'GLOB',
    description: 'Fail unless these files end as they began',
  },
  'retry-with': {
    type: 'string',
    ...RESULT,
    multiple: true,
    helpValue: 'MODEL',
    description: 'If the run fails its check or gets stuck, undo it and start afresh with this model',
  },
  'rollback-on-failure': {type: 'boolean', ...RESULT, description: "Undo a failed run's changes to files and to git"},
  'fail-on-denial': {type: 'boolean', ...RESULT, description: 'Fail if any tool call was denied'},
  'goal-assess': {
    type: 'boolean',
    ...RESULT,
    description: "Have the model rate the goal's progress at the end; implies --goal",
  },
})

export type JobFlags = Values<typeof jobFlags>

export function timeoutOf({timeout}: {timeout?: string}): number | undefined {
  return timeout === undefined ? undefined : parseDuration(timeout, '--timeout')
}

/** A bad schema or command is refused here, before any request. */
export async function conditionsOf(flags: JobFlags, cwd: string): Promise<Conditions> {
  const {verify: command, 'json-schema': schema} = flags
  if (command?.trim() === '') throw new UsageError('--verify is empty, so it would check nothing. Give it a command.')
  // A comma inside braces belongs to the pattern.
  const protect = flags.protect?.flatMap((list) => list.split(/,(?![^{]*\})/)).map((pattern) => pattern.trim())
  if (protect?.some((pattern) => pattern === '' || pattern.startsWith('!')))
    throw new UsageError('--protect takes a file, a folder or a pattern such as "test/**", with no "!" before it.')
  const retryWith = flags['retry-with']?.flatMap((list) => list.split(',')).map((model) => model.trim())
  if (retryWith?.includes('')) throw new UsageError('--retry-with is empty. Give it the name of a model.')
  return {
    protect,
    retryWith,
    schema: schema === undefined ? undefined : (await import('./output-schema.js')).loadOutputSchema(schema, cwd),
    verify:
      command === undefined ? undefined : {command, attempts: flags['verify-attempts'] ?? DEFAULT_VERIFY_ATTEMPTS},
    rollbackOnFailure: flags['rollback-on-failure'],
    assessGoal: flags['goal-assess'],
    failOnDenial: flags['fail-on-denial'],
  }
}

/** A rollback is only as good as its snapshots, so it makes them mandatory. */
export function withRollback(options: RunOptions, flags: JobFlags): RunOptions {
  const flag = (['rollback-on-failure', 'retry-with'] as const).find((name) => flags[name])
  if (!flag) return options
  if (options.checkpoint === false) throw new UsageError(`--${flag} needs checkpoints. Leave out --no-checkpoint.`)
  return {...options, checkpoint: true, checkpointRequired: true}
}
