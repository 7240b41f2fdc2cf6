import type {Decision, Segment} from '../../core/permissions.js'
import {displayPath} from '../../platform/paths.js'
import type {JudgeContext} from './policy.js'
import type {Rule} from './rules/rule.js'
import type {RuleList} from './rules/rule-set.js'

/** The result of one check on a call, such as a deny rule or the credential guard. */
export interface Finding extends Omit<Segment, 'text' | 'tier'> {
  /** The allow rules that would let the call through without asking, if there are any. */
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

/** In a tie, a finding that no allow rule can override wins, since its reason is the one to act on. */
export function strictest(findings: readonly Finding[]): Finding {
  const weight = ({decision, suggestions, rule}: Finding): number =>
    STRICTNESS[decision] * 2 + Number(decision === 'allow' ? rule !== undefined : !suggestions?.length)
  return findings.reduce(
    (worst, next) => (weight(next) > weight(worst) ? next : worst),
    findings[0] ?? allow('it has no effect that needs permission'),
  )
}

export function byRule({decision, text, source}: Rule, subject: string, {policy}: JudgeContext): Finding {
  const verb = {allow: 'allows', ask: 'asks before', deny: 'denies'}[decision]
  const reason = `the rule ${text} in ${displayPath(source, policy.workspace.cwd)} ${verb} ${subject}`
  return {decision, reason, rule: text, source}
}

/** The deny rule, or else the ask rule, that `find` picks. */
export function restriction(
  context: JudgeContext,
  subject: string,
  find: (rules: RuleList) => Rule | undefined,
): Finding | undefined {
  const {rules} = context.policy
  const rule = find(rules.deny) ?? find(rules.ask)
  return rule && byRule(rule, subject, context)
}

/** The strictest of what `judge` finds under the rules of the other repositories that these folders lie in. */
export function nestedRestriction(
  folders: readonly string[],
  context: JudgeContext,
  judge: (context: JudgeContext) => Finding | undefined,
): Finding | undefined {
  const findings = [...new Set(folders.map((folder) => context.nested?.at(folder)))].flatMap((rules) => {
    if (rules === undefined) return []
    if (typeof rules === 'string') return ask(`the rules of its repository cannot be read: ${rules.replace(/\.$/, '')}`)
    return judge({...context, policy: {...context.policy, rules}}) ?? []
  })
  return findings.length > 0 ? strictest(findings) : undefined
}

/** The allow rule that `find` picks. */
export function namedGrant(
  context: JudgeContext,
  subject: string,
  find: (rules: RuleList) => Rule | undefined,
): Finding | undefined {
  for (const rules of context.grants) {
    const rule = find(rules)
    if (rule) return byRule(rule, subject, context)
  }
  return undefined
}

/** Like `namedGrant`, but a hook's allow also counts, as a rule for the whole tool. */
export function grant(...query: Parameters<typeof namedGrant>): Finding | undefined {
  return namedGrant(...query) ?? (query[0].hookAllowed ? allow('a PreToolUse hook allows it') : undefined)
}
