import path from 'node:path'
import {UsageError} from '../core/errors.js'
import type {CommandContext, RawCall} from '../engine/commands/index.js'
import {choiceOf, promptOf, runOptionsOf} from '../features/jobs/index.js'
import {describeKept, enterWorktree} from '../features/worktrees/index.js'
import {runHeadless} from '../frontends/headless/index.js'
import {OUTPUT_FORMATS, Output} from '../frontends/headless/output.js'
import {type AgentFlags, unattendedFlags} from './agent-flags.js'
import {unattendedOptionsOf} from './unattended-options.js'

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
  const forSdk = flags['agent-sdk'] === true
  if (format === 'stream-json' && flags['json-schema'] !== undefined && !forSdk)
    throw new UsageError('--json-schema cannot go with stream-json. Use --output-format json or text.')
  const undoing = (['rollback-on-failure', 'retry-with'] as const).find((name) => flags[name])
  if (conversing && undoing)
    throw new UsageError(`--${undoing} undoes one prompt, so it cannot go with --input-format stream-json.`)
  const promptTool = flags['permission-prompt-tool']
  if (promptTool !== undefined && promptTool !== 'stdio')
    throw new UsageError('--permission-prompt-tool takes only "stdio". Use canUseTool, or a PreToolUse hook.')
  const forProgram = (['permission-prompt-tool', 'replay-user-messages'] as const).find((name) => flags[name])
  if (forProgram && !conversing) throw new UsageError(`--${forProgram} needs --input-format stream-json. Add it.`)
  const asksProgram = promptTool !== undefined && flags['permission-prompts'] !== 'none'
  const options = await unattendedOptionsOf(flags, setup, projectOptions)
  // To the SDK, `allowedTools` approves tools and hides none, and every edit asks.
  const sdkMeanings = forSdk && {allowedTools: undefined, approvedTools: options.run.allowedTools}
  return runHeadless({
    ...options,
    run: {
      ...options.run,
      ...sdkMeanings,
      editsAsk: forSdk || asksProgram,
      programAnswers: asksProgram ? 'approvals and questions' : undefined,
    },
    output: {
      format,
      verbose: flags.verbose,
      partialMessages: flags['include-partial-messages'],
      claudeTools: forSdk ? setup.registry.tools : undefined,
    },
    prompt,
    stdin: conversing ? 'messages' : flags.stdin ? 'wait' : 'if-ready',
    asksProgram,
    mayBypass: flags['allow-dangerously-skip-permissions'],
    replaysMessages: flags['replay-user-messages'],
  })
}

/** Claude Code's spellings of the thinking flags, as ours. */
function withThinking<Flags extends AgentFlags>(flags: Flags): Flags {
  const budget = flags['thinking-budget'] ?? (flags['max-thinking-tokens'] || undefined)
  const think = flags.think ?? (flags.thinking && flags.thinking !== 'disabled' ? 'on' : undefined)
  return {...flags, think, 'thinking-budget': budget}
}

/** Resolves with the exit code. */
async function startRepl(
  flags: AgentFlags,
  prompt: string | undefined,
  {setup, projectOptions}: CommandContext,
): Promise<number> {
  const misplaced = Object.keys(unattendedFlags).find((name) => name in flags)
  if (misplaced) throw new UsageError(`--${misplaced} is for unattended runs. Add -p.`)
  const picksSession = flags.resume === '' && prompt === undefined && process.stdin.isTTY
  const run = runOptionsOf(picksSession ? {...flags, resume: undefined} : flags, projectOptions, true)
  const {say, warn} = await import('../frontends/headless/trace.js')
  const isolation = await enterWorktree(setup, run, {fresh: flags.worktree === true, warn})
  try {
    return await (await import('../frontends/repl/index.js')).runRepl({
      setup,
      run: isolation?.options ?? run,
      prompt: picksSession ? '/resume' : prompt,
      images: (flags.image ?? []).map((file) => path.resolve(file)),
      verbose: flags.verbose === true,
    })
  } finally {
    const kept = await isolation?.finish()
    if (kept) say(describeKept(kept))
  }
}

/** A script that asked for JSON gets a result even when the command line itself is wrong. */
async function withJsonFailure(argv: readonly string[], start: () => Promise<number>): Promise<number> {
  try {
    return await start()
  } catch (thrown) {
    const error = (await import('./claude-flags.js')).withAdvice(thrown)
    const format = /(?:^|\0)--output-format[=\0]((?:stream-)?json)(?:\0|$)/i.exec(argv.join('\0'))?.[1]
    if (format === undefined) throw error
    new Output({format: 'json'}).failure(error)
    return 2
  }
}

export function startAgent(call: RawCall<AgentFlags & {print?: boolean}>): Promise<number> {
  return withJsonFailure(call.words, () => {
    const {flags, positionals} = call.parse()
    return (flags.print ? startHeadless : startRepl)(withThinking(flags), promptOf(positionals), call)
  })
}

export function startSubAgent(call: RawCall<AgentFlags & {json?: boolean}, {name: string}>): Promise<number> {
  return withJsonFailure(call.words, () => {
    const {args, flags, positionals} = call.parse()
    const format = flags['output-format'] ?? (flags.json ? 'json' : undefined)
    return startHeadless({...flags, agent: args.name, 'output-format': format}, promptOf(positionals.slice(1)), call)
  })
}
