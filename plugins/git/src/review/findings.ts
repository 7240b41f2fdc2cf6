import type {FilePatch} from './patch.js'

export const SEVERITIES = ['low', 'medium', 'high'] as const
export type Severity = (typeof SEVERITIES)[number]

export interface Finding {
  path: string
  line: number
  severity: Severity
  title: string
  body: string
  /** What should stand in place of that line. */
  suggestion?: string | null
}

export const FINDINGS_FORM =
  'End with only this JSON, the gravest finding first, or an empty list: {"findings": [{"path": "…", "line": 12, ' +
  '"severity": "low|medium|high", "title": "…", "body": "what goes wrong, and the fix", "suggestion": "the text to put ' +
  'in place of that one line, or null"}]}. Each line must be one that the diff shows with a number.'

/** A word that we do not know counts as high, so that it cannot slip under --fail-on. */
function severityOf(word: unknown): Severity {
  const text = String(word).trim().toLowerCase()
  if (/^(low|minor|nit|note|info)/.test(text)) return 'low'
  return /^(med|moderate|warn)/.test(text) ? 'medium' : 'high'
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '')

/** The findings in a reply's JSON, which may stand in a fence or between sentences. Undefined if it has none. */
export function findingsIn(reply: string): Finding[] | undefined {
  const starts = [
    0,
    ...[...reply.matchAll(/\{\s*"findings"/g)]
      .map(({index}) => index)
      .reverse()
      .slice(0, 5),
  ]
  const ends = [...reply.matchAll(/\}/g)]
    .map(({index}) => index + 1)
    .reverse()
    .slice(0, 20)
  const fenced = [...reply.matchAll(/^```(?:json)?\s*\n(?=\{)/gm)]
    .map((match) => match.index + match[0].length)
    .slice(-1)
  for (const text of [...starts, ...fenced].flatMap((start) => ends.map((end) => reply.slice(start, end))))
    try {
      const {findings} = JSON.parse(text)
      if (!Array.isArray(findings)) continue
      return findings.map((given) => ({
        path: textOf(given?.path ?? given?.file),
        line: Number.parseInt(given?.line, 10) || 0,
        severity: severityOf(given?.severity),
        title: textOf(given?.title ?? given),
        body: textOf(given?.body),
        ...(given?.suggestion !== undefined && {
          suggestion: typeof given.suggestion === 'string' ? given.suggestion : null,
        }),
      }))
    } catch {
      // Another cut of the reply may be the JSON.
    }
  return undefined
}

/** Parts the findings on a line of the diff from the rest, and gives each of the former the diff's name for its file. */
export function placeFindings(
  all: readonly Finding[],
  files: readonly FilePatch[],
  root: string,
): {findings: Finding[]; outside: Finding[]} {
  const findings = new Map<string, Finding>()
  const outside: Finding[] = []
  for (const finding of all) {
    const names = [finding.path, finding.path.replace(`${root}/`, '').replace(/^[.ab]\//, '')]
    const file = files.find(({path, lines}) => names.includes(path) && lines.has(finding.line))
    if (file) findings.set(`${file.path}:${finding.line}:${finding.title}`, {...finding, path: file.path})
    else outside.push(finding)
  }
  return {findings: [...findings.values()], outside}
}

export const isAtLeast = ({severity}: Finding, least: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least)

export function describeFinding({path, line, severity, title, body}: Finding): string {
  return [`${path}:${line} [${severity}] ${title}`, ...body.split('\n').filter(Boolean)].join('\n  ')
}
