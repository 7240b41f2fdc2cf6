// Reads the records of runs back. A log may come from anywhere, so no field is taken on trust.
import type {Entry} from '../../core/entries.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import {type AttemptRecord, OUTCOME, type RunRecord} from '../../core/run-record.js'

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)
const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isJsonObject) : [])

function attemptOf({model, checks, diff, rolledBack}: JsonObject): AttemptRecord {
  return {
    model: textOf(model),
    checks: objectsIn(checks).map(({command, passed, output}) => ({
      command: textOf(command) ?? '',
      passed: passed === true,
      output: textOf(output) ?? '',
    })),
    diff: Array.isArray(diff)
      ? objectsIn(diff).map(({path, patch, omitted}) => ({
          path: textOf(path) ?? '',
          patch: textOf(patch),
          omitted: textOf(omitted),
        }))
      : null,
    rolledBack: rolledBack === true,
  }
}

export function runOf(entry: Entry): RunRecord | undefined {
  if (entry.type !== 'state' || entry.key !== OUTCOME || !isJsonObject(entry.value)) return undefined
  const {subtype, result, durationMs, attempts, notes} = entry.value
  if (typeof subtype !== 'string' || !/^\w{1,60}$/.test(subtype)) return undefined
  return {
    subtype,
    result: textOf(result) ?? '',
    durationMs: typeof durationMs === 'number' ? durationMs : 0,
    attempts: objectsIn(attempts).map(attemptOf),
    notes: Array.isArray(notes) ? notes.flatMap((note) => textOf(note) ?? []) : [],
  }
}

/** Undefined if the last run left no record, so that an earlier success never stands for a run that was killed. */
export function lastRun(entries: readonly Entry[]): RunRecord | undefined {
  const last = entries.findLast(
    (entry) =>
      (entry.type === 'state' && entry.key === OUTCOME) ||
      (entry.type === 'message' && (entry.prompt !== undefined || entry.message.role === 'assistant')),
  )
  return last && runOf(last)
}

export const NO_OUTCOME = 'No outcome is logged: the run is still going, was killed, or was made by cc 0.1.0.'
