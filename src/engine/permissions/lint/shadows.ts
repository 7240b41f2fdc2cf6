import type {Project} from '../../../config/project.js'
import {displayPath} from '../../../platform/paths.js'
import {isCredential} from '../credentials.js'
import {matchesName, matchesUrl} from '../judge-named.js'
import {anchorsOf} from '../policy.js'
import {guardedStores} from '../protected-paths.js'
import {CommandPattern} from '../rules/command-pattern.js'
import {PathPattern} from '../rules/path-pattern.js'
import {coversTool, type Rule} from '../rules/rule.js'
import {ANYTHING, type Fault, neverMatches} from './fault.js'

/** A command that stands for all that a pattern matches. */
export const sampleCommand = (pattern: string): string =>
  pattern.replace(/ ?:\*?$/, ' *').replace(/(?<!\\)\*/g, ANYTHING)

function samplePath(rule: Rule, project: Project): string | undefined {
  const filled = (rule.pattern ?? '').replaceAll('**', '*/*').replaceAll('*', ANYTHING)
  const pattern = /^[~/$]|^\.\.?\//.test(filled) ? filled : `./${filled}`
  return /[?[{]/.test(pattern) ? undefined : new PathPattern({...rule, pattern}, anchorsOf(project)).bases[0]
}

/** Whether `restriction` holds for every call that `grant` matches. */
function covers(restriction: Rule, grant: Rule, project: Project): boolean {
  const {family, pattern} = grant
  const registered = project.catalog.tools.all.map(({name}) => name)
  const tools = grant.tool.startsWith('mcp__') ? [grant.tool] : registered.filter((tool) => coversTool(grant, tool))
  const closesPath = family === 'edit' && restriction.family === 'read' && restriction.decision === 'deny'
  if (restriction.pattern === undefined) return tools.every((tool) => coversTool(restriction, tool))
  if (pattern === undefined || !(closesPath || tools.every((tool) => coversTool(restriction, tool)))) return false
  if (family === 'command') return new CommandPattern(restriction.pattern).matches(sampleCommand(pattern))
  if (family === 'read' || family === 'edit') {
    const file = samplePath(grant, project)
    return file !== undefined && new PathPattern(restriction, anchorsOf(project)).matches(file, file.toLowerCase())
  }
  const sample = pattern.replaceAll('*', ANYTHING)
  if (family !== 'fetch') return matchesName(restriction.pattern, sample)
  const url = sample.replace(/^(domain:\s*)?(?=\w+:\/\/)/i, '').replace(/^(?!\w+:\/\/)(domain:\s*)?/i, 'https://')
  return URL.canParse(url) && matchesUrl(restriction.pattern, new URL(url))
}

/** An allow rule that something stricter always overrules. */
export function shadowFault(rule: Rule, rules: readonly Rule[], project: Project): Fault | undefined {
  if (rule.decision !== 'allow') return undefined
  const over = rules.find((other) => other.decision !== 'allow' && covers(other, rule, project))
  if (over) {
    const where = displayPath(over.source, project.workspace.cwd)
    const message = `The ${over.decision} rule ${over.text} in ${where} covers all that it matches, and wins. Remove one, or narrow the ${over.decision} rule.`
    return {kind: 'shadowed', message}
  }
  const file = rule.pattern && (rule.family === 'read' || rule.family === 'edit') && samplePath(rule, project)
  const stores = file ? guardedStores(project) : undefined
  if (!file || !stores || !isCredential(file, stores)) return undefined
  return neverMatches('The credential guard asks for this path whatever the rules say. Remove the rule.')
}
