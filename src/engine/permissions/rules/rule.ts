import {UsageError} from '../../../core/errors.js'
import type {Decision} from '../../../core/permissions.js'
import {oneLine} from '../../../core/text.js'
import {FAMILIES, type ToolDescription, type ToolFamily} from '../../../core/tool-description.js'
import type {ToolIndex} from '../../../core/tool-index.js'
import {matchesOwnName} from '../../../core/tool-names.js'

const MAX_RULE_LENGTH = 10_000
export const DECISIONS: readonly Decision[] = ['deny', 'ask', 'allow']

/** What a rule's pattern is matched against. */
export type Family = ToolFamily | 'other'

export interface RuleOrigin {
  decision: Decision
  /** The file or flag that it came from. */
  source: string
  /** Where a path pattern that begins with one slash starts. */
  folder: string
  /** Its file belongs to another folder than the project's root, so relative patterns start at `folder` too. */
  inherited?: boolean
}

export interface Rule extends RuleOrigin {
  text: string
  tool: string
  /** Undefined when the rule covers every call. */
  pattern: string | undefined
  family: Family
  /** Whether it holds for its whole family, whichever tool has the effect. */
  wide: boolean
  /** The registered tools that go by the name in `tool`. */
  named: readonly string[]
  /** The registered tools of its family, if it is wide. */
  siblings: readonly string[]
}

/** A rule as reports show it. */
export interface ListedRule {
  decision: Decision
  rule: string
  source: string
}

/** The families in which a rule can hold for an effect, whichever tool has it: `Edit` also covers a shell's `>`. */
const EFFECT_FAMILIES: readonly Family[] = ['command', 'read', 'edit']

/** `Bash`, `Read` or `Edit`, or an old name for one of them. */
function isFamilyName(written: string, tool: ToolDescription, tools: ToolIndex): boolean {
  if (!tool.family || !EFFECT_FAMILIES.includes(tool.family)) return false
  const names = tools.spellingsOf(FAMILIES[tool.family].claudeName)
  return names.some((name) => name.toLowerCase() === written.toLowerCase())
}

function isShared(tool: ToolDescription | undefined, hasPattern: boolean, decision: Decision): boolean {
  const shared = tool?.rules?.shared
  if (shared === 'always' || shared === 'never') return shared === 'always'
  return hasPattern && (decision !== 'allow' || shared === 'with-pattern')
}

const namesOf = (tools: readonly ToolDescription[]): string[] => tools.map(({name}) => name)

function problemWith(pattern: string, family: Family): string | undefined {
  if (pattern === '') return 'its parentheses are empty. Put a pattern in them, or leave them out'
  if (/^[^("']*\)[\s,]*\w+\(/.test(pattern)) return 'it holds several rules. Write each as a string of its own'
  if (family === 'command' && /^:\*?$/.test(pattern)) return 'it names no command. Write one before the colon'
  if (family === 'fetch' && /^domain:\s*$/i.test(pattern)) return 'it names no host. Write WebFetch(domain:example.com)'
  if (family !== 'read' && family !== 'edit') return undefined
  if (pattern.startsWith('!')) return 'a path cannot be negated. List the paths that the rule is for'
  return /\\(\w|\.|\*\*)/.test(pattern) ? 'its path has backslashes. Write it with /' : undefined
}

/** Reads `Tool` or `Tool(pattern)`. Throws a UsageError that says what is wrong with it. */
export function parseRule(written: string, origin: RuleOrigin, tools: ToolIndex): Rule {
  const text = written.trim()
  const malformed = (problem: string): UsageError =>
    new UsageError(`The ${origin.decision} rule "${oneLine(text)}" is malformed: ${problem}.`)
  if (text.length > MAX_RULE_LENGTH) throw malformed(`it is over ${MAX_RULE_LENGTH} characters long. Shorten it`)
  const [, tool, inner] = /^([\w.-]+\*?|\*)\s*(?:\((.*)\))?$/s.exec(text) ?? []
  if (tool === undefined)
    throw malformed(
      /^[\w.-]+\s*\([^)]*$/.test(text)
        ? 'its closing parenthesis is missing. Add it'
        : 'write it as Tool or Tool(pattern), such as Bash(git push:*)',
    )
  const named = tools.called(tool)
  const [first] = named
  const family = first?.family ?? 'other'
  let pattern = inner?.trim()
  const problem = pattern === undefined ? undefined : problemWith(pattern, family)
  if (problem) throw malformed(problem)
  if (pattern === '*') pattern = undefined
  const isForFamily = first !== undefined && isFamilyName(tool, first, tools)
  if (pattern && !isForFamily) pattern = first?.rules?.expandPattern?.(pattern) ?? pattern
  const wide = isForFamily || isShared(first, pattern !== undefined, origin.decision)
  const siblings = wide ? tools.all.filter((other) => other.family === family) : []
  return {...origin, text, tool, pattern, family, wide, named: namesOf(named), siblings: namesOf(siblings)}
}

/** `*` and `mcp__*` may restrict, but a grant must name its tool or server. */
export function grantsTooWidely({decision, tool}: Rule): boolean {
  return decision === 'allow' && tool.endsWith('*') && !/^mcp__.+__/i.test(tool)
}

/** Whether a rule names this tool, by any of its names or with a wildcard. */
export function namesTool(rule: Rule, tool: string): boolean {
  return rule.named.includes(tool) || matchesOwnName(rule.tool, tool)
}

/** Whether a rule speaks of this tool, by its name or as one of its family. */
export function coversTool(rule: Rule, tool: string): boolean {
  return namesTool(rule, tool) || rule.siblings.includes(tool)
}
