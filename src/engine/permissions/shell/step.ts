import type {Access} from '../access.js'

export const TIERS = ['low', 'medium', 'high', 'guarded', 'catastrophic'] as const
export type Tier = (typeof TIERS)[number]

/** The kinds of risk that the workspace mode judges in a way of its own. Any other counts as its tier says. */
export type RiskKind =
  'code' | 'piped code' | 'computed' | 'computed path' | 'deletion' | 'download' | 'launch' | 'lost commits'

/** The packages that `npx` or its like needs, and would download if they were missing. */
export interface Launch {
  from: 'npm' | 'uv'
  packages: readonly string[]
}

/** The files that a git command throws away. `ignored` includes the untracked ones. */
export interface Discard {
  which: 'changed' | 'untracked' | 'ignored'
  pathspecs: readonly string[]
}

export interface Risk {
  tier: Tier
  /** What the command does, to follow its text in a sentence: "deletes files". */
  why: string
  /** What a model might do instead. */
  instead?: string
  kind?: RiskKind
  launch?: Launch
  /** For lost commits: the branches that go, when nothing else does. */
  branches?: readonly string[]
  /** The risks that this one is the greatest of. */
  among?: readonly Risk[]
}

/**
 * Text that allow rules are matched against. A rule must spell out the first `from` characters, so `env *` cannot
 * allow what env runs.
 */
export interface AllowForm {
  text: string
  from: number
}

/** The ways of writing one command that rules are matched against. */
export interface Forms {
  /** For deny and ask rules: as written, without quotes, and with each wrapper around it. */
  spelled: string[]
  words: string[][]
  /** The pipelines and lists that it stands in, for rules such as `curl * | sh`. */
  phrases: readonly string[]
  /** For allow rules. Computed on demand, since a read-only command does not need it. */
  allowForms(): AllowForm[]
  /** The known start of a command whose remainder is computed when it runs. */
  beginning?: string
  /** The narrowest pattern that allows it. */
  suggestion?(): string | undefined
}

/** One thing that a shell line does: a command, a redirection or an assignment. */
export interface Step extends Risk {
  text: string
  forms: Forms
  accesses: Access[]
  /** Each folder that a command may run in. */
  folders?: readonly string[]
  /** Whether it changes a path of which nothing is known. */
  changesUnknown?: boolean
  /** For a command that changes a computed path: the paths that the line names, which may end up there. */
  namedNearby?: readonly string[]
  /** The inline code that it runs. */
  code?: string
  discard?: Discard
  /** How it would show a secret. */
  exposes?: string
  /** It needs no approval for its tier, because its path, or the command that runs it, is judged instead. */
  covered?: boolean
  isRedirection?: boolean
  /** Set when the step cannot be analysed. The text tells the model what to do about it. */
  unreadable?: string
}

export const isAbove = (tier: Tier, other: Tier): boolean => TIERS.indexOf(tier) > TIERS.indexOf(other)

/** Each risk that went into one. Comparing the tier catches a risk that was raised after they were combined. */
export function risksIn(risk: Risk): readonly Risk[] {
  const {among = []} = risk
  return among.some(({tier}) => tier === risk.tier) ? among : [risk, ...among]
}

/** The greatest risk; the first among equals. */
export function worst(first: Risk, ...others: (Risk | false | undefined)[]): Risk {
  const all = [first, ...others.filter((risk) => risk !== false && risk !== undefined)]
  const {tier, why, instead} = all.reduce((max, next) => (isAbove(next.tier, max.tier) ? next : max))
  return {tier, why, instead, kind: undefined, among: all.flatMap(risksIn)}
}

/** A step that is not a command, and that only a rule for all of Bash can allow. */
export function plainStep(text: string, risk: Risk, rest: Partial<Step> = {}): Step {
  return {text, ...risk, forms: {spelled: [], words: [], phrases: [], allowForms: () => []}, accesses: [], ...rest}
}
