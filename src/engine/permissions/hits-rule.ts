import type {Project} from '../../config/project.js'
import type {GateCall} from '../../core/permissions.js'
import {judgeCall} from './judge.js'
import {judgeLine} from './judge-shell.js'
import {policyOf, type Situation} from './policy.js'
import {coversTool, type Rule} from './rules/rule.js'

/** Whether a deny rule, taken alone, would stop a call of its own tool. A line that cannot be read may be any call. */
export function hitsRule(rule: Rule, call: GateCall, project: Project): boolean {
  if (!coversTool(rule, call.tool)) return false
  const situation: Situation = {
    policy: {...policyOf(project, [rule], {}), stores: () => undefined},
    tool: call.tool,
    mode: 'bypassPermissions',
    grants: [],
    hookAllowed: false,
    editsAsk: false,
    sandboxed: false,
    canRestore: () => true,
  }
  const verdict = judgeCall(call, situation, judgeLine)
  return [verdict, ...verdict.segments].some((part) => part.rule === rule.text || part.decision === 'ask')
}
