import type {JudgeContext} from './policy.js'
import type {Family} from './rules/rule.js'

/**
 * False for a tool that would be denied whatever its input. `hooksMayAllow`: a PreToolUse hook is set, whose answers
 * cannot be known beforehand.
 */
export function isUsable(
  {name, server}: {name: string; server?: string},
  context: JudgeContext,
  hooksMayAllow: boolean,
): boolean {
  const {policy, mode, grants, isAttended} = context
  const {family, rules} = policy.tools.get(name) ?? {}
  if ((family === 'read' || family === 'edit') && policy.rules.deny.forFamily(family)) return false
  // A person can approve a call or change the mode, and a list that changed with the mode would cost the prompt cache.
  if (isAttended) return true
  // The user set the server up for the model, and the denial of a call is what tells them which rule is missing.
  if (server !== undefined) return mode !== 'plan'
  const isOutward = family === 'fetch' || family === 'search'
  const runsCode = family === 'command' && rules?.suggestsName === true
  if (!isOutward && !runsCode && family !== 'edit') return true
  if (mode === 'plan' || policy.rules.ask.forTool(name)) return false
  if (mode === 'bypassPermissions' || hooksMayAllow) return true
  if (family === 'edit' && (mode !== 'default' || !context.editsAsk)) return true
  if (runsCode && (mode === 'workspace' || context.sandboxed)) return true
  const hasRule = (of: Family): boolean =>
    grants.some((list) =>
      runsCode
        ? list.forCommand(name, (pattern) =>
            ['python3 -c ', 'node -e ', 'bash -c '].some(
              (start) => pattern.mayMatch(start) || pattern.head.startsWith(start),
            ),
          )
        : list.hasPatterns(of) || list.forFamily(of),
    )
  return grants.some((list) => list.forTool(name)) || (family !== undefined && hasRule(family))
}
