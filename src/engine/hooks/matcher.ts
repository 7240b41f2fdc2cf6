import type {HookEvent} from '../../core/hooks.js'
import type {ToolIndex} from '../../core/tool-index.js'

/** A list of exact names, a regular expression, or undefined for everything. */
export type Matcher = string[] | RegExp | undefined

/** Throws a SyntaxError for a broken regular expression. */
export function parseMatcher(written: string): Matcher {
  const text = written.trim()
  if (text === '' || text === '*') return undefined
  return /^[\w\s,|-]+$/.test(text) ? text.split(/[\s,|]+/).filter(Boolean) : new RegExp(text)
}

function matchesTool(matcher: string[] | RegExp, tool: string, tools: ToolIndex): boolean {
  if (Array.isArray(matcher))
    return matcher.some((name) =>
      tool.startsWith('mcp__') ? name.toLowerCase() === tool.toLowerCase() : tools.names(name, tool),
    )
  const names = [tool, tools.claudeNameOf(tool)]
  // `^(?!Read)` leaves a tool out by one name, and the other must not bring it back.
  return matcher.source.startsWith('^(?!')
    ? names.every((name) => matcher.test(name))
    : names.some((name) => matcher.test(name))
}

/** `Bash(git:*)` is a valid regular expression, which matches no tool. */
export function isPermissionRule(written: string, matcher: Matcher, tools: ToolIndex): boolean {
  const tool = /^(\w+)\(.*\)$/.exec(written.trim())?.[1]
  if (!tool || !matcher) return false
  return tools.called(tool).some(({name}) => !matchesTool(matcher, name, tools))
}

function subjectOf(event: HookEvent): string | undefined {
  if (event.name === 'SessionStart') return event.source
  if (event.name === 'SessionEnd') return event.reason
  if ('agentType' in event) return event.agentType
  if (event.name === 'PreCompact') return event.trigger
  return event.name === 'Notification' ? event.type : undefined
}

export function matches(matcher: Matcher, event: HookEvent, tools: ToolIndex): boolean {
  if (matcher === undefined) return true
  if ('call' in event) return matchesTool(matcher, event.call.name, tools)
  const subject = subjectOf(event)
  if (subject === undefined) return true
  return Array.isArray(matcher)
    ? matcher.some((name) => name.toLowerCase() === subject.toLowerCase())
    : matcher.test(subject)
}
