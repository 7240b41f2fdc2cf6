import type {GateCall, Verdict} from '../../core/permissions.js'
import type {Effect} from '../../core/tool.js'
import {displayPath} from '../../platform/paths.js'
import {ask, type Finding, type Part, restriction, strictest} from './finding.js'
import {judgeNamed} from './judge-named.js'
import {judgeAccess} from './judge-tree.js'
import type {JudgeContext} from './policy.js'
import {Losses} from './workspace/losses.js'

/** Passed in, so that the shell parser is loaded only for a call that holds a shell line. */
export type LineJudge = (line: string, context: JudgeContext) => Part[]

function judgeFile(effect: Extract<Effect, {path: string}>, context: JudgeContext): Part {
  const {kind, path} = effect
  const text = displayPath(path, context.policy.workspace.cwd)
  const listsOnly = context.policy.tools.get(context.tool)?.provides === 'folder-lister'
  const isWhole = kind === 'delete' || (kind === 'read' && !effect.filtered && !listsOnly)
  const findings = judgeAccess({kind, path, traversal: isWhole ? {} : undefined}, context)
  if (kind !== 'delete' || context.mode === 'bypassPermissions' || context.canRestore(path)) return {text, findings}
  if (context.mode === 'workspace') {
    const loss = new Losses(context).of({kind, path, traversal: {}})
    return loss ? {text, tier: 'guarded', findings: [...findings, loss]} : {text, findings}
  }
  const reason = `no checkpoint holds ${text}, so deleting it cannot be undone and no rule allows it. Leave it, and say that it should go`
  return {text, tier: 'guarded', findings: [...findings, ask(reason)]}
}

function partsOf(effect: Effect, context: JudgeContext, judgeLine: LineJudge | undefined): Part[] {
  if ('path' in effect) return [judgeFile(effect, context)]
  if (effect.kind !== 'exec') return [judgeNamed(effect, context)]
  if (!judgeLine) throw new Error('A shell line cannot be judged without the shell parser.')
  return judgeLine(effect.command, context)
}

function rulingOn(findings: readonly Finding[]): Omit<Finding, 'suggestions'> {
  const {decision, reason, rule, source} = strictest(findings)
  return {decision, reason, rule, source}
}

/** The one verdict on a call: the strictest of those on its parts. It changes nothing. */
export function judgeCall(call: GateCall, context: JudgeContext, judgeLine?: LineJudge): Verdict {
  const whole = restriction(
    context,
    `this use of ${call.tool}`,
    (rules) => rules.forTool(call.tool) ?? rules.forInput(call),
  )
  const parts = call.effects
    .flatMap((effect) => partsOf(effect, context, judgeLine))
    .map((part) => (whole ? {...part, findings: [whole, ...part.findings]} : part))
  const findings = [...(whole ? [whole] : []), ...parts.flatMap((part) => part.findings)]
  const {decision, reason, rule, source} = strictest(findings)
  const open = findings.filter(({decision}) => decision !== 'allow')
  const isLiftable = open.every(({suggestions}) => suggestions?.length)
  return {
    decision,
    reason,
    rule,
    source,
    segments: parts.map(({text, tier, findings}) => ({text, tier, ...rulingOn(findings)})),
    suggestions: isLiftable ? [...new Set(open.flatMap(({suggestions = []}) => suggestions))] : [],
  }
}
