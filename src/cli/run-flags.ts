import {Flags, type Interfaces} from '@oclif/core'
import {UsageError} from '../core/errors.js'
import {EFFORTS, THINK_LEVELS, type Thinking} from '../core/provider.js'
import type {RunOptions} from '../core/run-options.js'
import {splitToolList} from '../core/tool-names.js'
import type {OptionalValues} from './argv.js'
import {bundlesOf} from './oclif.js'

export const UNATTENDED_MAX_TURNS = 50

const ACTIVE_GOAL = 'active'
const many = {multiple: true, multipleNonGreedy: true} as const
const MODEL = {helpGroup: 'model'}
const PERMISSIONS = {helpGroup: 'permission'}
const LIMITS = {helpGroup: 'limit'}
const CONTEXT = {helpGroup: 'context'}
const CONNECTIONS = {helpGroup: 'connection'}

export const dollarsFlag = Flags.custom<number>({
  helpValue: 'USD',
  async parse(text, _context, {name}) {
    if (/^\$?(\d+\.?\d*|\.\d+)$/.test(text.trim())) return Number(text.replace('$', ''))
    throw new UsageError(`takes an amount in US dollars, such as --${name} 2.50, not "${text}".`)
  },
})

/** The flags that shape a run, for every command that starts an agent. */
export const runFlags = {
  provider: Flags.string({
    ...MODEL,
    description: 'anthropic, openai, ollama, deepseek, dashscope, mistral, gemini or volcengine',
  }),
  model: Flags.string({...MODEL, char: 'm', description: 'The model; each provider has a default'}),
  'base-url': Flags.string({...MODEL, helpValue: 'URL', description: "A server that speaks the provider's API"}),
  'fallback-model': Flags.string({
    ...MODEL,
    ...many,
    description: 'Tried in order when the model is down or unknown (up to 3)',
  }),
  think: Flags.string({...MODEL, helpValue: '[hard|ultra]', description: 'Turn extended thinking on'}),
  ultrathink: Flags.boolean({...MODEL, description: 'The same as --think ultra'}),
  'thinking-budget': Flags.integer({
    ...MODEL,
    min: 1,
    helpValue: 'TOKENS',
    description: 'For models that think to a budget',
  }),
  effort: Flags.string({...MODEL, helpValue: EFFORTS.join('|'), description: 'How hard the model works'}),
  fake: Flags.string({...MODEL, helpValue: 'FILE', description: 'Play a script of replies against the real tools'}),
  record: Flags.string({
    ...MODEL,
    helpValue: 'FILE',
    description: 'Write the replies of this run as a script for --fake',
  }),

  'permission-mode': Flags.string({
    ...PERMISSIONS,
    helpValue: 'MODE',
    description: 'plan, default, acceptEdits or bypassPermissions',
  }),
  'allowed-tools': Flags.string({
    ...PERMISSIONS,
    ...many,
    aliases: ['allowedTools'],
    helpValue: 'TOOLS',
    description: 'Offer only these tools; one written as Tool(pattern) is allowed too',
  }),
  'disallowed-tools': Flags.string({
    ...PERMISSIONS,
    ...many,
    aliases: ['disallowedTools'],
    helpValue: 'TOOLS',
    description: 'Deny these tools or rules',
  }),
  'add-dir': Flags.string({
    ...PERMISSIONS,
    ...many,
    helpValue: 'DIR',
    description: 'Another folder that the agent may read and edit',
  }),
  settings: Flags.string({...PERMISSIONS, helpValue: 'FILE|JSON', description: 'Settings for this run'}),
  trust: Flags.boolean({...PERMISSIONS, description: "Trust the project's settings and hooks for this run"}),
  'safe-mode': Flags.boolean({
    ...PERMISSIONS,
    description: 'Run without hooks, memory, plugins and other customisation',
  }),
  sandbox: Flags.boolean({...PERMISSIONS, description: "Run commands in the operating system's sandbox"}),
  checkpoint: Flags.boolean({
    ...PERMISSIONS,
    allowNo: true,
    description: 'Snapshot files before each change (default: in a git repository)',
  }),

  'max-turns': Flags.integer({
    ...LIMITS,
    min: 1,
    helpValue: 'N',
    description: `Model replies for one prompt (default: ${UNATTENDED_MAX_TURNS} when unattended)`,
  }),
  'max-budget-usd': dollarsFlag({...LIMITS, description: 'Make no request once this much is spent'}),

  'system-prompt': Flags.string({...CONTEXT, helpValue: 'TEXT', description: 'Replace the system prompt'}),
  'append-system-prompt': Flags.string({...CONTEXT, helpValue: 'TEXT', description: 'Add to the system prompt'}),
  'output-style': Flags.string({
    ...CONTEXT,
    helpValue: 'NAME',
    description: 'Answer in a style; see "cc output-style list"',
  }),
  agent: Flags.string({
    ...CONTEXT,
    helpValue: 'NAME',
    description: 'Run as this sub-agent definition; see "cc agents list"',
  }),
  goal: Flags.string({
    ...CONTEXT,
    helpValue: '[ID]',
    description: 'Work toward a goal (default: the newest active one)',
  }),

  'mcp-config': Flags.string({
    ...CONNECTIONS,
    ...many,
    helpValue: 'FILE|JSON',
    description: 'MCP servers for this run',
  }),
  mcp: Flags.boolean({
    ...CONNECTIONS,
    allowNo: true,
    description: 'Connect to the registered MCP servers (default: on)',
  }),
  'project-mcp': Flags.boolean({...CONNECTIONS, description: "Start the servers in the project's .mcp.json"}),
  ide: Flags.boolean({
    ...CONNECTIONS,
    allowNo: true,
    description: "Connect to an editor (default: in the editor's terminal)",
  }),
  pdh: Flags.boolean({
    ...CONNECTIONS,
    allowNo: true,
    description: "Connect to a device bridge (default: in the app's terminal)",
  }),
}

export const sessionFlags = {
  resume: Flags.string({
    ...CONTEXT,
    char: 'r',
    helpValue: 'ID',
    exclusive: ['continue'],
    description: 'Go on with a stored session',
  }),
  continue: Flags.boolean({...CONTEXT, char: 'c', description: "Go on with this project's last session"}),
  'fork-session': Flags.boolean({...CONTEXT, description: 'Go on in a copy, and leave the stored session as it is'}),
}

export type RunFlags = Partial<Interfaces.InferredFlags<typeof runFlags & typeof sessionFlags>>

export const RUN_OPTIONAL_VALUES: OptionalValues = {
  think: {bare: 'on', accepts: (word) => THINK_LEVELS.some((level) => level === word.toLowerCase())},
  goal: {bare: ACTIVE_GOAL, accepts: (word) => /^goal-\d+$/i.test(word)},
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

export function runOptionsOf(
  flags: RunFlags & {'goal-assess'?: boolean},
  config: Interfaces.Config,
  interactive = false,
): RunOptions {
  return {
    cwd: process.cwd(),
    bundles: bundlesOf(config),
    interactive,
    provider: flags.provider,
    model: flags.model,
    baseUrl: flags['base-url'],
    fallbackModels: flags['fallback-model']?.flatMap((list) => list.split(/\s*,\s*/)).filter(Boolean),
    thinking: thinkingOf(flags),
    fake: flags.fake,
    record: flags.record,
    permissionMode: flags['permission-mode'],
    allowedTools: flags['allowed-tools']?.flatMap(splitToolList),
    disallowedTools: flags['disallowed-tools']?.flatMap(splitToolList),
    addDirs: flags['add-dir'],
    settings: flags.settings,
    trust: flags.trust,
    safeMode: flags['safe-mode'],
    sandbox: flags.sandbox,
    checkpoint: flags.checkpoint,
    maxTurns: flags['max-turns'] ?? (interactive ? undefined : UNATTENDED_MAX_TURNS),
    maxBudgetUsd: flags['max-budget-usd'],
    systemPrompt: flags['system-prompt'],
    appendSystemPrompt: flags['append-system-prompt'],
    outputStyle: flags['output-style'],
    agent: flags.agent,
    goal: flags.goal === ACTIVE_GOAL || (flags.goal ?? (flags['goal-assess'] || undefined)),
    mcpConfig: flags['mcp-config'],
    mcp: flags.mcp,
    projectMcp: flags['project-mcp'],
    ide: flags.ide,
    pdh: flags.pdh,
    resume: flags.resume,
    continue: flags.continue,
    forkSession: flags['fork-session'],
  }
}
