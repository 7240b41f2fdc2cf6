import type {Interfaces} from '@oclif/core'
import {UsageError} from '../core/errors.js'
import {printable} from '../core/text.js'
import {runSeparately} from '../features/jobs/separate-run.js'
import {DYNAMIC_INSTRUCTION, type Round, runLoop} from '../features/loop/loop.js'
import {commandRound, promptRound} from '../features/loop/rounds.js'
import {SavedLoop} from '../features/loop/saved.js'
import {say} from '../frontends/headless/trace.js'
import {type LoopRequest, rulesOf} from './loop-flags.js'
import {hostOf} from './oclif.js'
import {seriesFlags, seriesOf, shellSide} from './series.js'

type Progress = {iterations: number; costUsd: number}

async function repeat(
  request: LoopRequest,
  before: Progress,
  config: Interfaces.Config,
  save?: (progress: Progress) => void,
): Promise<number> {
  const {prompt = '', command, flags} = request
  const rules = rulesOf(request)
  const forAgent = command && Object.keys(seriesFlags).find((name) => name in flags && name !== 'timeout')
  if (forAgent) throw new UsageError(`--${forAgent} is for a prompt, and this loop runs a command. Leave it out.`)
  const series = command ? undefined : await seriesOf(flags, config)
  const budget = series?.shared.budget
  if (budget) budget.costUsd = before.costUsd
  const startedAt = Date.now()
  const {stopper, line, channel} = shellSide(flags, flags.verbose ? 'verbose' : 'tools')
  const output = flags.json ? process.stderr : process.stdout

  const runRound = async (): Promise<Round> => {
    if (!series)
      return commandRound(command ?? [], rules.until, {
        cwd: process.cwd(),
        env: process.env,
        signal: channel.signal,
        onOutput: (text, stream) => void (stream === 'stdout' ? output : process.stderr).write(text),
      })
    const reminders = rules.dynamic ? [DYNAMIC_INSTRUCTION] : []
    const result = await runSeparately(series, {typed: prompt, reminders}, channel)
    if (result.is_error || flags.json) say(result.result)
    else output.write(`${output.isTTY ? printable(result.result) : result.result}\n`)
    return promptRound(result, rules.until)
  }
  const afterRound = (iterations: number): void => save?.({iterations, costUsd: budget?.costUsd ?? 0})
  afterRound(before.iterations)
  const result = await runLoop({rules, budget, doneBefore: before.iterations, runRound, afterRound}, channel).finally(
    () => line.show(''),
  )
  const cost = budget?.unpricedModels.size ? null : Number((budget?.costUsd ?? 0).toFixed(10))
  if (flags.json)
    process.stdout.write(`${JSON.stringify({...result, total_cost_usd: cost, duration_ms: Date.now() - startedAt})}\n`)
  if (!stopper.pipeClosed) say(result.message)
  return stopper.exitCode(Number(result.is_error))
}

/** `cc loop`. Resolves with the exit code. */
export async function loopInShell(typed: LoopRequest, config: Interfaces.Config): Promise<number> {
  const {save, resume} = typed.flags
  const name = save ?? resume
  const fresh = {iterations: 0, costUsd: 0}
  if (name === undefined) return repeat(typed, fresh, config)
  const saved = new SavedLoop(hostOf(config), process.cwd(), name)
  const lock = saved.hold()
  try {
    if (resume !== undefined && (typed.prompt !== undefined || typed.command !== undefined))
      throw new UsageError('--resume goes on with the saved prompt or command. To replace it, use --save.')
    const {prompt, command, flags, ...before} = resume === undefined ? {...typed, ...fresh} : saved.read()
    const request = {prompt, command, flags: {...flags, ...typed.flags}}
    // Trust lasts one run, and the rest say how this process was started.
    const kept = {...request.flags, trust: undefined, json: undefined, save: undefined, resume: undefined}
    return await repeat(request, before, config, (progress) => saved.write({...request, flags: kept, ...progress}))
  } finally {
    lock.release()
  }
}
