// Reads the folders that `cc batch --patches` wrote.
import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import {roundUsd} from '../../core/usage.js'
import {statOf} from '../../platform/files.js'
import {readResults, type TaskResult} from './ledger.js'
import {idOfPatch, PATCH_EXTENSION} from './patches.js'

export interface Shards {
  /** By id. A task has several if shards differ about it. */
  patches: Map<string, string[]>
  /** Each task's last result. */
  results: Map<string, TaskResult>
  /** Those that left no results, as `2/4`. */
  missing: string[]
  /** Of every attempt. Null if one used a model with no price. */
  costUsd: number | null
}

export const resultsName = (shard: readonly string[]): string => `${['results', ...shard].join('-')}.jsonl`
const RESULTS_NAME = /^results.*\.jsonl$/

function filesIn(folder: string): string[] {
  if (!statOf(folder)?.isDirectory()) throw new UsageError(`There is no folder ${folder}. Check the path.`)
  const files = fs
    .readdirSync(folder, {recursive: true, encoding: 'utf8'})
    .filter((name) => name.endsWith(PATCH_EXTENSION) || RESULTS_NAME.test(path.basename(name)))
  if (files.length > 0) return files.map((name) => path.join(folder, name))
  throw new UsageError(`${folder} holds no patch and no results. Name a folder that "cc batch --patches" wrote.`)
}

function missingAmong(files: readonly string[]): string[] {
  const found = files.flatMap(
    (file) => /^results-(\d+)-(\d{1,4})\.jsonl$/.exec(path.basename(file))?.slice(1).map(Number).join('/') ?? [],
  )
  return [...new Set(found.map((shard) => Number(shard.split('/')[1])))]
    .flatMap((count) => Array.from({length: count}, (_, index) => `${index + 1}/${count}`))
    .filter((shard) => !found.includes(shard))
}

/** A run that never reached a task takes nothing from an earlier run's result for the same prompt. */
function lastResults(lines: readonly TaskResult[]): Map<string, TaskResult> {
  const results = new Map<string, TaskResult>()
  for (const line of lines) {
    const earlier = results.get(line.id)
    if (line.status !== 'not_run' || earlier?.digest !== line.digest || earlier.status === 'not_run')
      results.set(line.id, line)
  }
  return results
}

export function readShards(folders: readonly string[]): Shards {
  const inOrder = new Intl.Collator('en', {numeric: true}).compare
  const files = [...new Set(folders.flatMap(filesIn))].sort((a, b) => inOrder(path.basename(a), path.basename(b)))
  const patches = new Map<string, string[]>()
  for (const file of files.filter((name) => name.endsWith(PATCH_EXTENSION))) {
    const known = patches.get(idOfPatch(file)) ?? []
    const isCopy = known.some((other) => fs.readFileSync(other).equals(fs.readFileSync(file)))
    if (!isCopy) patches.set(idOfPatch(file), [...known, file])
  }
  const lines = files.filter((name) => !name.endsWith(PATCH_EXTENSION)).flatMap((file) => readResults(file).results)
  // A rerun repeats the line of a task that it skipped.
  const costs = [...new Map(lines.map((line) => [line.session_id, line.total_cost_usd])).values()]
  const total = costs.reduce<number>((sum, cost) => sum + (cost ?? 0), 0)
  return {
    patches,
    results: lastResults(lines),
    missing: missingAmong(files),
    costUsd: costs.includes(null) ? null : roundUsd(total),
  }
}
