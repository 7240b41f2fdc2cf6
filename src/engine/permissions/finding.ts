import type {Decision, Segment} from '../../core/permissions.js'
import {displayPath} from '../../platform/paths.js'
import type {Situation} from './policy.js'
import type {Rule} from './rules/rule.js'
import type {RuleList} from './rules/rule-set.js'

/** The answer to one question about a call. */
export interface Finding extends Omit<Segment, 'text' | 'tier'> {
  /** The allow rules that would turn this question into a yes, if any can. */
  suggestions?: string[]
}

/** A part of a call, with all that was found about it. */
export interface Part extends Pick<Segment, 'text' | 'tier'> {
  findings: Finding[]
}

const STRICTNESS: Record<Decision, number> = {allow: 0, ask: 1, deny: 2}

export const allow = (reason: string): Finding => ({decision: 'allow', reason})
export const ask = (reason: string, ...suggestions: string[]): Finding => ({decision: 'ask', reason, suggestions})
export const deny = (reason: string): Finding => ({decision: 'deny', reason})

export const BYPASSED = allow('the bypassPermissions mode allows it')

export function refusedByPlan(what: string): Finding {
  return deny(`plan mode allows only reads and read-only commands, and ${what}. Put this step in the plan instead`)
}

/** Among equals, one that no rule can lift comes first, since it is the one that decides. */
export function strictest(findings: readonly Finding[]): Finding {
  const weight = ({decision, suggestions, rule}: Finding): number =>
    STRICTNESS[decision] * 2 + Number(decision === 'allow' ? rule !== undefined : !suggestions?.length)
  return findings.reduce(
    (worst, next) => (weight(next) > weight(worst) ? next : worst),
    findings[0] ?? allow('it has no effect that needs permission'),
  )
}

export function byRule({decision, text, source}: Rule, subject: string, {policy}: Situation): Finding {
  const verb = {allow: 'allows', ask: 'asks before', deny: 'denies'}[decision]
  const reason = `the rule ${text} in ${displayPath(source, policy.workspace.cwd)} ${verb} ${subject}`
  return {decision, reason, rule: text, source}
}

/** The deny rule, or else the ask rule, that `find` picks. */
export function restriction(
  situation: Situation,
  subject: string,
  find: (rules: RuleList) => Rule | undefined,
): Finding | undefined {
  const {rules} = situation.policy
  const rule = find(rules.deny) ?? find(rules.ask)
  return rule && byRule(rule, subject, situation)
}

/** The allow rule that `find` picks. */
export function namedGrant(
  situation: Situation,
  subject: string,
  find: (rules: RuleList) => Rule | undefined,
): Finding | undefined {
  for (const rules of situation.grants) {
    const rule = find(rules)
    if (rule) return byRule(rule, subject, situation)
  }
  return undefined
}

/** The same, or a hook's allow, which counts as a rule for the whole tool. */
export function grant(...query: Parameters<typeof namedGrant>): Finding | undefined {
  return namedGrant(...query) ?? (query[0].hookAllowed ? allow('a PreToolUse hook allows it') : undefined)
}
