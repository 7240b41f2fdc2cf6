import path from 'node:path'
import {nearestName} from '../../../core/nearest.js'
import {claudeNameOf} from '../../../core/tool-description.js'
import type {ToolIndex} from '../../../core/tool-index.js'
import {realDisk} from '../disk.js'
import {grantsTooWidely, type Rule} from '../rules/rule.js'
import {type Fault, neverMatches} from './fault.js'

export function unknownTool(tool: string, tools: ToolIndex): Fault | undefined {
  if (/^mcp__./i.test(tool) || tools.find(tool)) return undefined
  const names = tools.all.flatMap((known) => [claudeNameOf(known), known.name])
  const nearest = nearestName(tool, names)
  const guess = nearest ? `Did you mean ${nearest}?` : 'Remove the rule.'
  const advice = /^mcp/i.test(tool) ? 'Write it as mcp__server__tool.' : guess
  return {kind: 'unknown-tool', message: `There is no tool "${tool}", so the rule does nothing. ${advice}`}
}

/** `/etc/x` starts at the project, which surprises whoever meant the disk's own /etc. */
function misplacedPath({pattern = '', folder, tool}: Rule): Fault | undefined {
  const top = /^\/([^/*?[{]+)\//.exec(pattern)?.[1]
  if (!top || realDisk.kindOf(path.join(folder, top)) || !realDisk.kindOf(`/${top}`)) return undefined
  return neverMatches(
    `One slash starts at ${folder}, which has no ${top}. For an absolute path write ${tool}(/${pattern}).`,
  )
}

/** What makes a rule miss because of how it is written. */
export function spellingFault(rule: Rule, tools: ToolIndex): Fault | undefined {
  const {pattern, family, tool, decision} = rule
  const unknown = unknownTool(tool, tools)
  if (unknown) return unknown
  if (grantsTooWidely(rule)) return neverMatches('An allow rule must name its tool or MCP server. Name one.')
  if (pattern === undefined) return undefined
  if (family === 'read' || family === 'edit') return misplacedPath(rule)
  if (family === 'command' && /:\*\s+\S/.test(pattern))
    return neverMatches('":*" means "any arguments" only at the end. In the middle, write " *".')
  const isParameter = decision !== 'allow' && /^\w+\s*:./s.test(pattern)
  if (family === 'other' && !isParameter) return neverMatches(`${tool} takes no pattern. Leave out the parentheses.`)
  return undefined
}
