import {messageOf} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import {formatTable} from '../../core/table.js'
import {oneLine, shellQuote} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import {DEFAULT_EVERY} from './flags.js'
import {SavedLoop, savedLoopNames} from './saved.js'

type ListedLoop =
  | {
      name: string
      prompt: string | null
      command: string[] | null
      every: string
      iterations: number
      total_cost_usd: number
    }
  | {name: string; error: string}

/** The loops saved in a folder. One that cannot be read is listed with the reason. */
export function listLoops(host: Host, cwd: string): ListedLoop[] {
  return savedLoopNames(host, cwd).map((name) => {
    try {
      const {prompt = null, command = null, flags, iterations, costUsd} = new SavedLoop(host, cwd, name).read()
      return {name, prompt, command, every: String(flags.every ?? DEFAULT_EVERY), iterations, total_cost_usd: costUsd}
    } catch (error) {
      return {name, error: messageOf(error)}
    }
  })
}

function rowOf(loop: ListedLoop): string[] {
  if ('error' in loop) return [oneLine(loop.name), '', '', '', oneLine(loop.error, 300)]
  const work = loop.prompt ?? `-- ${loop.command?.map(shellQuote).join(' ')}`
  return [loop.name, loop.every, String(loop.iterations), formatUsd(loop.total_cost_usd), oneLine(work)]
}

export function describeLoops(loops: readonly ListedLoop[]): string {
  if (loops.length === 0) return 'No loop is saved in this folder. Start one with "cc loop --save NAME".'
  return formatTable([['Name', 'Every', 'Rounds', 'Cost', 'Work'], ...loops.map(rowOf)], [2, 3])
}
