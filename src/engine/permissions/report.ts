import type {Denial, Verdict} from '../../core/permissions.js'
import {formatTable} from '../../core/table.js'
import {oneLine, plural, shellQuote} from '../../core/text.js'
import {displayPath} from '../../platform/paths.js'
import type {Problem} from './lint/index.js'
import {DECISIONS, type ListedRule, type Rule} from './rules/rule.js'

/** In the order in which they are tried. */
export function listedRules(rules: readonly Rule[]): ListedRule[] {
  return DECISIONS.flatMap((wanted) =>
    rules
      .filter(({decision}) => decision === wanted)
      .map(({decision, text, source}) => ({decision, rule: text, source})),
  )
}

export function describeRules(rules: readonly ListedRule[], cwd: string): string {
  if (rules.length === 0) return 'No rules are in force. Add one with: cc permissions add allow "Bash(npm test:*)"'
  return formatTable(rules.map(({decision, rule, source}) => [decision, rule, displayPath(source, cwd)]))
}

const addCommand = (rules: readonly string[]): string => `cc permissions add allow ${rules.map(shellQuote).join(' ')}`

export function describeVerdict({decision, reason, segments, suggestions}: Verdict): string {
  const rows = segments.map((part) => ['', part.decision, part.tier ?? '', oneLine(part.text, 60)])
  const parts = formatTable(rows)
    .split('\n')
    .map((row, index) => (segments.length > 1 ? `${row}\n      ${segments[index]?.reason}` : row))
  const advice = suggestions.length > 0 ? [`To allow it: ${addCommand(suggestions)}`] : []
  return [`${decision}: ${reason}`, ...parts, ...advice].filter(Boolean).join('\n')
}

export function describeProblem({rule, source, message}: Problem, cwd: string): string {
  return source === undefined ? message : `${displayPath(source, cwd)}: ${rule}: ${message}`
}

export function describeDenials(denials: readonly Denial[]): string {
  return denials
    .map(({tool, input, reason, suggestions}) =>
      [
        `${tool} ${oneLine(typeof input.command === 'string' ? input.command : JSON.stringify(input))}`,
        `  ${reason}`,
        ...(suggestions.length > 0 ? [`  To allow it: ${addCommand(suggestions)}`] : []),
      ].join('\n'),
    )
    .join('\n')
}

export function describeSuggestions(rules: readonly string[], unliftable: readonly Denial[]): string {
  const paragraphs = [
    rules.length > 0 &&
      `These rules would have let the denied calls through:\n${rules.map((rule) => `  ${rule}\n`).join('')}To add them: ${addCommand(rules)}`,
    unliftable.length > 0 &&
      `No allow rule lifts ${plural(unliftable.length, 'call')}:\n${describeDenials(unliftable)}`,
  ]
  return paragraphs.filter(Boolean).join('\n\n')
}
