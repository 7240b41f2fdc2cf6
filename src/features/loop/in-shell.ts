import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import {printable} from '../../core/text.js'
import {roundUsd} from '../../core/usage.js'
import type {CommandContext} from '../../engine/commands/index.js'
import {findGitRoot} from '../../platform/git.js'
import {runSeparately, seriesFlags, seriesOf, timeoutOf, warningOnce} from '../jobs/index.js'
import {DYNAMIC_INSTRUCTION, type Round, runLoop} from './loop.js'
import {type LoopRequest, rulesOf} from './request.js'
import {commandRound, promptRound, watchFiles} from './rounds.js'
import {SavedLoop} from './saved.js'

export type ShellCall = CommandContext & Required<Pick<CommandContext, 'shellSide'>>
type Progress = {iterations: number; costUsd: number}

async function repeat(
  request: LoopRequest,
  before: Progress,
  call: ShellCall,
  save?: (progress: Progress) => void,
): Promise<number> {
  const {prompt = '', command, flags} = request
  const rules = rulesOf(request)
  const forAgent = command && Object.keys(seriesFlags).find((name) => name in flags && name !== 'timeout')
  if (forAgent) throw new UsageError(`--${forAgent} is for a prompt, and this loop runs a command. Leave it out.`)
  const series = command ? undefined : await seriesOf({...call, flags})
  const budget = series?.shared.budget
  if (budget) budget.costUsd = before.costUsd
  const startedAt = Date.now()
  const shell = await call.shellSide({timeoutMs: timeoutOf(flags), level: flags.verbose ? 'verbose' : 'tools'})
  const channel = warningOnce(shell.channel)

  const runRound = async (): Promise<Round> => {
    if (!series)
      return commandRound(command ?? [], rules.until, {
        cwd: call.projectOptions.cwd,
        env: call.host.env,
        signal: channel.signal,
        onOutput: (text, stream) => shell.write(text, flags.json ? 'stderr' : stream),
      })
    const reminders = rules.dynamic ? [DYNAMIC_INSTRUCTION] : []
    const result = await runSeparately(series, {typed: prompt, reminders}, channel)
    if (result.is_error || flags.json) shell.say(result.result)
    else shell.print(call.isTerminal ? printable(result.result) : result.result)
    return promptRound(result, rules.until)
  }
  let done = before.iterations
  const afterRound = (iterations: number): void => {
    done = iterations
    save?.({iterations, costUsd: budget?.costUsd ?? 0})
  }
  afterRound(done)
  // A round may be killed half way, and what it has paid by then still counts.
  budget?.onCharge(() => afterRound(done))
  const hasLimit = (rules.maxIterations ?? flags['max-budget-usd'] ?? flags.timeout) !== undefined
  const {cwd} = call.projectOptions
  const roots = [findGitRoot(cwd) ?? cwd, ...(flags['add-dir'] ?? []).map((folder) => path.resolve(cwd, folder))]
  const fingerprint = command || hasLimit ? undefined : watchFiles(roots, call.host.places.ccHome)
  const result = await runLoop(
    {rules, budget, doneBefore: before.iterations, runRound, afterRound, fingerprint},
    channel,
  ).finally(shell.clearProgress)
  const cost = budget?.unpricedModels.size ? null : roundUsd(budget?.costUsd ?? 0)
  if (flags.json) shell.print(JSON.stringify({...result, total_cost_usd: cost, duration_ms: Date.now() - startedAt}))
  if (!shell.isOutputClosed()) shell.say(result.message)
  return shell.exitCode(Number(result.is_error))
}

/** `cc loop`: each round is a run of its own. Resolves with the exit code. */
export async function loopInShell(typed: LoopRequest, call: ShellCall): Promise<number> {
  const {save, resume} = typed.flags
  const name = save ?? resume
  const fresh = {iterations: 0, costUsd: 0}
  if (name === undefined) return repeat(typed, fresh, call)
  const saved = new SavedLoop(call.host, call.projectOptions.cwd, name)
  const lock = await saved.hold()
  try {
    if (resume !== undefined && (typed.prompt !== undefined || typed.command !== undefined))
      throw new UsageError('--resume goes on with the saved prompt or command. To replace it, use --save.')
    const {prompt, command, flags, ...before} = resume === undefined ? {...typed, ...fresh} : saved.read()
    const request = {prompt, command, flags: {...flags, ...typed.flags}}
    // Trust lasts one run, and the rest say how this process was started.
    const kept = {...request.flags, trust: undefined, json: undefined, save: undefined, resume: undefined}
    return await repeat(request, before, call, (progress) => saved.write({...request, flags: kept, ...progress}))
  } finally {
    lock.release()
  }
}
