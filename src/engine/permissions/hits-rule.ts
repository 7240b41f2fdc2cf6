import type {Project} from '../../config/project.js'
import type {GateCall} from '../../core/permissions.js'
import {judgeCall} from './judge.js'
import {judgeLine} from './judge-shell.js'
import {type JudgeContext, policyOf} from './policy.js'
import {coversTool, type Rule} from './rules/rule.js'

/** Whether a deny rule, taken alone, would stop a call of its own tool. A line that cannot be read may be any call. */
export function hitsRule(rule: Rule, call: GateCall, project: Project): boolean {
  if (!coversTool(rule, call.tool)) return false
  const context: JudgeContext = {
    policy: {...policyOf(project, [rule], {}), stores: () => undefined},
    tool: call.tool,
    mode: 'bypassPermissions',
    grants: [],
    hookAllowed: false,
    editsAsk: false,
    sandboxed: false,
    canRestore: () => true,
  }
  const verdict = judgeCall(call, context, judgeLine)
  return [verdict, ...verdict.segments].some((part) => part.rule === rule.text || part.decision === 'ask')
}
