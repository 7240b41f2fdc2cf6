import path from 'node:path'
import {UsageError} from '../core/errors.js'
import type {CommandContext, RawCall} from '../engine/commands/index.js'
import {choiceOf, conditionsOf, promptOf, runOptionsOf, timeoutOf, withRollback} from '../features/jobs/index.js'
import {enterWorktree} from '../features/worktrees/index.js'
import {reportEarlyFailure, runHeadless} from '../frontends/headless/index.js'
import {OUTPUT_FORMATS, Output} from '../frontends/headless/output.js'
import {type AgentFlags, unattendedFlags} from './agent-flags.js'

/** Resolves with the exit code. */
async function startHeadless(
  flags: AgentFlags,
  prompt: string | undefined,
  {setup, projectOptions}: CommandContext,
): Promise<number> {
  const conversing = choiceOf('input-format', flags['input-format'], ['text', 'stream-json']) === 'stream-json'
  const format = choiceOf('output-format', flags['output-format'], OUTPUT_FORMATS) ?? 'text'
  if (format !== 'stream-json' && (conversing || flags['include-partial-messages']))
    throw new UsageError(
      `${conversing ? '--input-format stream-json' : '--include-partial-messages'} needs --output-format stream-json. Add it.`,
    )
  if (format === 'stream-json' && flags['json-schema'] !== undefined)
    throw new UsageError('--json-schema cannot go with stream-json. Use --output-format json or text.')
  const undoing = (['rollback-on-failure', 'retry-with'] as const).find((name) => flags[name])
  if (conversing && undoing)
    throw new UsageError(`--${undoing} undoes one prompt, so it cannot go with --input-format stream-json.`)
  return runHeadless({
    setup,
    run: withRollback(runOptionsOf(flags, projectOptions), flags),
    timeoutMs: timeoutOf(flags),
    conditions: await conditionsOf(flags),
    output: {format, verbose: flags.verbose, partialMessages: flags['include-partial-messages']},
    prompt,
    images: (flags.image ?? []).map((file) => path.resolve(file)),
    stdin: conversing ? 'messages' : flags.stdin ? 'wait' : 'if-ready',
    worktree: flags.worktree === true,
  })
}

/** Resolves with the exit code. */
async function startRepl(
  flags: AgentFlags,
  prompt: string | undefined,
  {setup, projectOptions}: CommandContext,
): Promise<number> {
  const misplaced = Object.keys(unattendedFlags).find((name) => name in flags)
  if (misplaced) throw new UsageError(`--${misplaced} is for unattended runs. Add -p.`)
  const run = runOptionsOf(flags, projectOptions, true)
  const {say, warn} = await import('../frontends/headless/trace.js')
  const isolation = await enterWorktree(setup, run, {fresh: flags.worktree === true, warn})
  try {
    return await (await import('../frontends/repl/index.js')).runRepl({
      setup,
      run: isolation?.options ?? run,
      prompt,
      images: (flags.image ?? []).map((file) => path.resolve(file)),
      verbose: flags.verbose === true,
    })
  } finally {
    const kept = await isolation?.finish()
    if (kept) say(`The changes are in ${kept.path}, on the branch ${kept.branch}.`)
  }
}

/** A script that asked for JSON gets a result even when the command line itself is wrong. */
async function withJsonFailure(argv: readonly string[], start: () => Promise<number>): Promise<number> {
  try {
    return await start()
  } catch (error) {
    const format = /(?:^|\0)--output-format[=\0]((?:stream-)?json)(?:\0|$)/i.exec(argv.join('\0'))?.[1]
    if (format === undefined) throw error
    reportEarlyFailure(error, new Output({format: 'json'}))
    return 2
  }
}

export function startAgent(call: RawCall<AgentFlags & {print?: boolean}>): Promise<number> {
  return withJsonFailure(call.words, () => {
    const {flags, positionals} = call.parse()
    return (flags.print ? startHeadless : startRepl)(flags, promptOf(positionals), call)
  })
}

export function startSubAgent(call: RawCall<AgentFlags & {json?: boolean}, {name: string}>): Promise<number> {
  return withJsonFailure(call.words, () => {
    const {args, flags, positionals} = call.parse()
    const format = flags['output-format'] ?? (flags.json ? 'json' : undefined)
    return startHeadless({...flags, agent: args.name, 'output-format': format}, promptOf(positionals.slice(1)), call)
  })
}
