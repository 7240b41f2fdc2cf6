import {UsageError} from '../../../core/errors.js'
import type {Decision} from '../../../core/permissions.js'
import {oneLine} from '../../../core/text.js'
import {namesTool} from '../../../core/tool-names.js'

export const MAX_RULE_LENGTH = 10_000
export const DECISIONS: readonly Decision[] = ['deny', 'ask', 'allow']

/** What a rule's pattern is matched against. */
export type Family = 'command' | 'read' | 'edit' | 'fetch' | 'search' | 'agent' | 'skill' | 'other'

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
}

/** A rule as reports show it. */
export interface ListedRule {
  decision: Decision
  rule: string
  source: string
}

const FAMILIES: [Family, string][] = [
  ['command', 'bash run_shell git run_code'],
  ['read', 'read read_file list_dir ls grep search_files glob find_files'],
  ['edit', 'edit edit_file multiedit write write_file delete_file notebookedit notebook_edit'],
  ['fetch', 'webfetch web_fetch'],
  ['search', 'websearch web_search'],
  ['agent', 'agent task spawn_sub_agent'],
  ['skill', 'skill run_skill'],
]
const FAMILY_OF = new Map(FAMILIES.flatMap(([family, names]) => names.split(' ').map((name) => [name, family])))

function isWide(name: string, hasPattern: boolean, decision: Decision): boolean {
  if (['bash', 'run_shell', 'read', 'edit', 'multiedit'].includes(name)) return true
  if (['git', 'run_code', 'delete_file', 'notebookedit', 'notebook_edit'].includes(name)) return false
  // A path that is closed to one tool is closed to its siblings; a grant stays with the tool that it names.
  return hasPattern && (decision !== 'allow' || name === 'read_file' || name === 'edit_file')
}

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
export function parseRule(written: string, origin: RuleOrigin): Rule {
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
  const name = tool.toLowerCase()
  const family = FAMILY_OF.get(name) ?? 'other'
  let pattern = inner?.trim()
  const problem = pattern === undefined ? undefined : problemWith(pattern, family)
  if (problem) throw malformed(problem)
  if (pattern === '*') pattern = undefined
  if (name === 'git' && pattern && !/^git\b/.test(pattern)) pattern = `git ${pattern}`
  return {...origin, text, tool, pattern, family, wide: isWide(name, pattern !== undefined, origin.decision)}
}

/** `*` and `mcp__*` may restrict, but a grant must name its tool or server. */
export function grantsTooWidely({decision, tool}: Rule): boolean {
  return decision === 'allow' && tool.endsWith('*') && !/^mcp__.+__/i.test(tool)
}

const TOOLS_OF: Partial<Record<Family, string[]>> = {
  command: ['run_shell', 'git', 'run_code'],
  read: ['read_file', 'list_dir', 'search_files', 'find_files'],
  edit: ['edit_file', 'write_file', 'delete_file', 'notebook_edit'],
}

/** Whether a rule speaks of this tool, by its name or as one of its family. */
export function coversTool(rule: Rule, tool: string): boolean {
  return namesTool(rule.tool, tool) || (rule.wide && TOOLS_OF[rule.family]?.includes(tool) === true)
}
