import type {OfferedTool} from '../../core/permissions.js'
import type {Effect} from '../../core/tool.js'
import {judgeNamed} from './judge-named.js'
import type {JudgeContext} from './policy.js'
import type {Family, Rule} from './rules/rule.js'

/** The effect of a tool of an MCP server or a plugin, which is the same for every input. */
function fixedEffectOf(
  tool: OfferedTool,
  {policy}: JudgeContext,
): Extract<Effect, {kind: 'mcp' | 'plugin'}> | undefined {
  try {
    const [effect] = tool.effects({}, policy.workspace)
    return effect?.kind === 'plugin' || (effect?.kind === 'mcp' && tool.server !== undefined) ? effect : undefined
  } catch {
    // Its effects depend on its input.
    return undefined
  }
}

/**
 * False for a tool that would be denied whatever its input. `hooksMayAllow`: a PreToolUse hook is set, whose answers
 * cannot be known beforehand.
 */
export function isUsable(tool: OfferedTool, context: JudgeContext, hooksMayAllow: boolean): boolean {
  const {name} = tool
  const {policy, mode, grants, isAttended} = context
  const {family, rules} = policy.tools.get(name) ?? {}
  if ((family === 'read' || family === 'edit') && policy.rules.deny.forFamily(family)) return false
  // A person can approve a call or change the mode, and a list that changed with the mode would cost the prompt cache.
  if (isAttended) return true
  const effect = family === undefined ? fixedEffectOf(tool, context) : undefined
  if (effect)
    return judgeNamed(effect, context).findings.every(
      ({decision}) => decision === 'allow' || (decision === 'ask' && hooksMayAllow),
    )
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

/** For an unusable tool of a server or plugin that no rule speaks of: no denial will tell the user what is missing. */
export function missingRuleWarning(
  tool: OfferedTool,
  context: JudgeContext,
  rules: readonly Rule[],
): string | undefined {
  const effect = context.mode === 'plan' ? undefined : fixedEffectOf(tool, context)
  // The editor's server is found, not set up by the user.
  if (!effect || (effect.kind === 'mcp' && effect.server === 'ide')) return undefined
  const rule = effect.kind === 'mcp' ? `mcp__${effect.server}`.replace(/[^\w-]/g, '_') : effect.tool
  if (rules.some(({text}) => text === rule || text.startsWith(`${rule}__`))) return undefined
  const what = effect.kind === 'mcp' ? `the tools of the MCP server ${effect.server}` : `the tool ${rule}`
  return `The model is not offered ${what}, since nobody is here to approve a call. To allow it: cc permissions add allow '${rule}'`
}
