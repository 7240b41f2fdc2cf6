import {UsageError} from '../../core/errors.js'
import {parseTags} from '../../core/labels.js'
import {EFFORTS, THINK_LEVELS, type Thinking} from '../../core/provider.js'
import type {ProjectOptions, RunOptions} from '../../core/run-options.js'
import {splitToolList} from '../../core/tool-names.js'
import {agentsOf, fileText, permissionModeOf, sessionIdOf, settingSourcesOf, toolsOf} from './flag-values.js'
import {timeoutOf} from './job-flags.js'
import {ACTIVE_GOAL, type RunFlags, UNATTENDED_MAX_TURNS} from './run-flags.js'

/** Words left unquoted are refused, since one of them may be a second value of the flag before them. */
export function promptOf(words: readonly string[]): string | undefined {
  if (words.length <= 1) return words[0]
  throw new UsageError(
    `Expected one prompt, but got ${words.length} arguments, beginning "${words[0]}" "${words[1]}". ` +
      'Put the prompt in quotes, and give a flag several values by repeating it or with commas.',
  )
}

/** One of `choices`, in any letter case. */
export function choiceOf<Choice extends string>(
  flag: string,
  typed: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  const choice = choices.find((candidate) => candidate === typed?.toLowerCase())
  if (typed !== undefined && !choice)
    throw new UsageError(`--${flag} takes one of ${choices.join(', ')}, not "${typed}".`)
  return choice
}

function thinkingOf(flags: RunFlags): Thinking {
  const budgetTokens = flags['thinking-budget']
  const level = flags.ultrathink ? 'ultra' : choiceOf('think', flags.think, THINK_LEVELS)
  return {
    level: level ?? (budgetTokens ? 'on' : undefined),
    effort: choiceOf('effort', flags.effort, EFFORTS),
    budgetTokens,
  }
}

/** Plugins are loaded when cc starts, so a flag that comes later, as from a saved loop, must not pass for honoured. */
function checkPluginDirs({'plugin-dir': folders = []}: RunFlags, bundles: ProjectOptions['bundles'] = []): void {
  if (folders.length > 0 && !bundles.some(({forRun}) => forRun))
    throw new UsageError('--plugin-dir works only on the command line that starts cc. Use "cc plugins link" instead.')
}

export function runOptionsOf(
  flags: RunFlags & {'goal-assess'?: boolean; timeout?: string; setup?: string},
  {cwd, bundles}: Pick<ProjectOptions, 'cwd' | 'bundles'>,
  interactive = false,
): RunOptions {
  checkPluginDirs(flags, bundles)
  const appended = [
    flags['append-system-prompt'],
    fileText('append-system-prompt-file', flags['append-system-prompt-file'], cwd),
  ].filter((text) => text !== undefined)
  const onlyNamedServers = flags['strict-mcp-config'] || flags.bare
  const ms = timeoutOf(flags)
  return {
    cwd,
    bundles,
    interactive,
    provider: flags.provider,
    model: flags.model,
    baseUrl: flags['base-url'],
    fallbackModels: flags['fallback-model']?.flatMap((list) => list.split(/\s*,\s*/)).filter(Boolean),
    thinking: thinkingOf(flags),
    fake: flags.fake,
    record: flags.record,
    permissionMode: permissionModeOf(flags),
    tools: toolsOf(flags),
    allowedTools: flags['allowed-tools']?.flatMap(splitToolList),
    disallowedTools: flags['disallowed-tools']?.flatMap(splitToolList),
    addDirs: flags['add-dir'],
    settings: flags.settings,
    trust: flags.trust,
    safeMode: flags['safe-mode'] || flags.bare,
    bare: flags.bare && !flags['safe-mode'],
    settingSources: settingSourcesOf(flags),
    sandbox: flags.sandbox,
    setupCommand: flags.setup,
    checkpoint: flags.checkpoint,
    maxTurns: flags['max-turns'] ?? (interactive ? undefined : UNATTENDED_MAX_TURNS),
    timeLimit: ms === undefined ? undefined : {ms, endsAt: Date.now() + ms},
    maxBudgetUsd: flags['max-budget-usd'],
    tags: parseTags(flags.tag),
    systemPrompt: flags['system-prompt'] ?? fileText('system-prompt-file', flags['system-prompt-file'], cwd),
    appendSystemPrompt: appended.length > 0 ? appended.join('\n\n') : undefined,
    outputStyle: flags['output-style'],
    agent: flags.agent,
    agents: agentsOf(flags, cwd),
    goal: flags.goal === ACTIVE_GOAL || (flags.goal ?? (flags['goal-assess'] || undefined)),
    mcpConfig: flags['mcp-config'],
    mcp: onlyNamedServers ? false : flags.mcp,
    projectMcp: flags['strict-mcp-config'] ? false : flags['project-mcp'],
    ide: flags.ide,
    pdh: flags.pdh,
    resume: flags.resume,
    continue: flags.continue,
    forkSession: flags['fork-session'],
    sessionId: sessionIdOf(flags),
    persistSession: flags['session-persistence'],
  }
}
