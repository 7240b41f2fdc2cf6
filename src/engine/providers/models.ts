import {EFFORTS} from '../../core/provider.js'

export type Effort = (typeof EFFORTS)[number]

export const CLAUDE_ALIASES: Readonly<Record<string, string>> = {
  sonnet: 'claude-sonnet-5-6',
  opus: 'claude-opus-5-6',
  haiku: 'claude-haiku-5-5',
  fable: 'claude-fable-5-2',
}

/** Whether a name from a Claude Code file means something only to Anthropic. */
export function isClaudeName(name: string): boolean {
  return /^(sonnet|opus|haiku|fable|opusplan|best|default)(\[1m\])?$|^([a-z.]+\.)?claude-/i.test(name)
}

export interface ClaudeTraits {
  contextWindow: number
  maxOutput: number
  adaptive: boolean
  /** Whether it takes `budget_tokens`. */
  budget: boolean
  /** What it does when a request says nothing about thinking, and what turns that off. */
  byDefault: 'off' | 'until_disabled' | 'until_between_tools' | 'always'
  efforts: readonly Effort[]
}

/** For another maker's model behind the Messages API. */
const OTHER_MODEL = {maxOutput: 32_000, adaptive: false, budget: true, byDefault: 'off', efforts: []} as const

function defaultThinking(family: string, version: number): ClaudeTraits['byDefault'] {
  if (version < 50) return 'off'
  if (family === 'sonnet' && version === 55) return 'until_between_tools'
  const mayStop = version === 50 ? ['opus', 'sonnet'].includes(family) : family === 'haiku' && version === 55
  return mayStop ? 'until_disabled' : 'always'
}

/** Read from the name, so that a model newer than this table is treated like the newest in it. */
export function claudeTraits(model: string): Omit<ClaudeTraits, 'contextWindow'> & {contextWindow?: number} {
  const [, family = '', major, minor = '0'] = /claude-(?:([a-z]+)-)?(\d)(?:[-.](\d)(?!\d))?/.exec(model) ?? []
  if (major === undefined) return OTHER_MODEL
  const version = Number(major + minor)
  if (version < 46) {
    const efforts = family === 'opus' && version === 45 ? EFFORTS.slice(0, 3) : []
    return {...OTHER_MODEL, efforts, contextWindow: 200_000, maxOutput: version < 45 ? 32_000 : 64_000}
  }
  return {
    contextWindow: 1_000_000,
    maxOutput: 128_000,
    adaptive: true,
    budget: version === 46,
    byDefault: defaultThinking(family, version),
    efforts: EFFORTS.filter((effort) => version > 46 || effort !== 'xhigh'),
  }
}

/**
 * A model's id as its maker spells it, from a cloud's or a gateway's spelling, such as
 * `us.anthropic.claude-haiku-4-5-20251001-v1:0`, `claude-haiku-4-5@20251001` or `anthropic/claude-haiku-4.5`.
 */
export function plainModelId(model: string): string {
  const name = model
    .toLowerCase()
    .replace(/^[^#?]*\/|\[1m\]$/g, '')
    .replace(/^([a-z-]+\.)?(anthropic|openai)\./, '')
  if (!name.startsWith('claude-')) return name
  return name
    .replace(/(-v\d+)?(:\d+)?(@\w+)?$/, '')
    .replace(/-\d{8}$/, '')
    .replaceAll('.', '-')
}

const WINDOWS: readonly [ids: RegExp, tokens: number][] = [
  [/^gpt-([6-9]|5\.[4-9](?!.*(mini|nano)))/, 1_050_000],
  // Their window of 400,000 keeps the rest for the reply.
  [/^gpt-5/, 272_000],
  [/^gpt-4\.1|^deepseek-(flash|v4)|^qwen3\.8-(max|flash)|^gemini-[23]/, 1_000_000],
  [/^gemini-4|^mistral-large-4/, 1_048_576],
  [/^mistral-medium-(latest|3[-.]5)/, 262_144],
  [/^doubao-seed-2[-.]1/, 256_000],
]

export function knownContextWindow(row: {contextWindow: number}, model: string): number {
  const id = plainModelId(model)
  return claudeTraits(id).contextWindow ?? WINDOWS.find(([ids]) => ids.test(id))?.[1] ?? row.contextWindow
}

const RETIRED: readonly [names: RegExp, successor: string][] = [
  [/^claude-(3-opus|opus-4(-[01])?(-\d{8})?$)/, 'claude-opus-5-6'],
  [/^claude-(instant|3(-5)?-haiku)/, 'claude-haiku-5-5'],
  [/^claude-([123]|sonnet-4(-[05])?(-\d{8})?$)/, 'claude-sonnet-5-6'],
  [/^deepseek-(chat|reasoner)$/, 'deepseek-flash'],
  [/^gemini-(1\.|2\.0)/, 'gemini-3.8-flash'],
]

/** A sentence for the user, if the model's maker no longer lists it. */
export function retirementNotice(model: string): string | undefined {
  const successor = RETIRED.find(([names]) => names.test(model))?.[1]
  return successor && `${model} is deprecated or retired. Its successor is ${successor}.`
}
