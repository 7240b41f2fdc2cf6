import path from 'node:path'
import {Flags, type Interfaces} from '@oclif/core'
import {UsageError} from '../core/errors.js'
import {reportEarlyFailure, runHeadless} from '../frontends/headless/index.js'
import {OUTPUT_FORMATS, Output} from '../frontends/headless/output.js'
import {conditionsOf, jobFlags, timeoutOf, withRollback} from './job-flags.js'
import {choiceOf, runFlags, runOptionsOf, sessionFlags} from './run-flags.js'
import {setupOf} from './setup.js'

const OUTPUT = {helpGroup: 'input and output'}

const unattendedFlags = {
  'output-format': Flags.string({
    ...OUTPUT,
    helpValue: OUTPUT_FORMATS.join('|'),
    description: 'What stdout holds (default: text)',
  }),
  'input-format': Flags.string({
    ...OUTPUT,
    helpValue: 'text|stream-json',
    description: 'stream-json reads a conversation from stdin',
  }),
  'include-partial-messages': Flags.boolean({
    ...OUTPUT,
    description: 'With stream-json, add a line for each piece of a reply',
  }),
  stdin: Flags.boolean({...OUTPUT, description: 'Wait for stdin however long it takes, instead of 3 s'}),
  ...jobFlags,
}

/** The flags of `cc agent` and `cc agents run`. */
export const agentFlags = {
  ...runFlags,
  ...sessionFlags,
  ...unattendedFlags,
  image: Flags.string({
    ...OUTPUT,
    multiple: true,
    multipleNonGreedy: true,
    helpValue: 'FILE',
    description: 'Attach an image to the prompt',
  }),
  verbose: Flags.boolean({...OUTPUT, description: 'Show tool output, and the tokens of each request'}),
  worktree: Flags.boolean({
    helpGroup: 'result',
    description: 'Work in a fresh git worktree and branch, removed if nothing changes',
  }),
}

type AgentFlags = Partial<Interfaces.InferredFlags<typeof agentFlags>>

/** Words left unquoted are refused, since one of them may be a second value of the flag before them. */
export function promptOf(words: unknown[]): string | undefined {
  if (words.length <= 1) return words[0] as string | undefined
  throw new UsageError(
    `Expected one prompt, but got ${words.length} arguments, beginning "${words[0]}" "${words[1]}". ` +
      'Put the prompt in quotes, and give a flag several values by repeating it or with commas.',
  )
}

/** Resolves with the exit code. */
export async function startHeadless(
  flags: AgentFlags,
  prompt: string | undefined,
  config: Interfaces.Config,
): Promise<number> {
  const conversing = choiceOf('input-format', flags['input-format'], ['text', 'stream-json']) === 'stream-json'
  const format = choiceOf('output-format', flags['output-format'], OUTPUT_FORMATS) ?? 'text'
  if (format !== 'stream-json' && (conversing || flags['include-partial-messages']))
    throw new UsageError(
      `${conversing ? '--input-format stream-json' : '--include-partial-messages'} needs --output-format stream-json. Add it.`,
    )
  if (format === 'stream-json' && flags['json-schema'] !== undefined)
    throw new UsageError('--json-schema cannot go with stream-json. Use --output-format json or text.')
  if (conversing && flags['rollback-on-failure'])
    throw new UsageError('--rollback-on-failure undoes one prompt, so it cannot go with --input-format stream-json.')
  return runHeadless({
    setup: setupOf(config),
    run: withRollback(runOptionsOf(flags, config), flags),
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
export async function startRepl(
  flags: AgentFlags,
  prompt: string | undefined,
  config: Interfaces.Config,
): Promise<number> {
  const misplaced = Object.keys(unattendedFlags).find((name) => name in flags)
  if (misplaced) throw new UsageError(`--${misplaced} is for unattended runs. Add -p.`)
  const setup = setupOf(config)
  const run = runOptionsOf(flags, config, true)
  const isolation = flags.worktree
    ? await (await import('../features/worktrees/isolation.js')).isolate(setup.host, run)
    : undefined
  const {say, warn} = await import('../frontends/headless/trace.js')
  try {
    return await (await import('../frontends/repl/index.js')).runRepl({
      setup,
      run: isolation?.options ?? run,
      prompt,
      images: (flags.image ?? []).map((file) => path.resolve(file)),
      verbose: flags.verbose === true,
    })
  } finally {
    const kept = await isolation?.finish(warn)
    if (kept) say(`The changes are in ${kept.path}, on the branch ${kept.branch}.`)
  }
}

/** A script that asked for JSON gets a result even when the command line itself is wrong. */
export async function withJsonFailure(argv: readonly string[], start: () => Promise<number>): Promise<number> {
  try {
    return await start()
  } catch (error) {
    const format = /(?:^|\0)--output-format[=\0]((?:stream-)?json)(?:\0|$)/i.exec(argv.join('\0'))?.[1]
    if (format === undefined) throw error
    reportEarlyFailure(error, new Output({format: 'json'}))
    return 2
  }
}
