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
      // A finding with no file could not be counted, so the list would pass for a clean one.
      if (findings.some((given) => !textOf(given?.path ?? given?.file).trim())) return undefined
      return findings.map((given) => ({
        path: textOf(given?.path ?? given?.file),
        line: Number(/\d+/.exec(String(given?.line ?? given?.start_line))?.[0] ?? 0),
        severity: severityOf(given?.severity),
        title: textOf(given?.title),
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

/** A model may give the end of a path alone, which will do where one file has it. */
function filesNamed(typed: string, files: readonly FilePatch[], root: string): FilePatch[] {
  const name = typed
    .trim()
    .replaceAll('\\', '/')
    .replace(`${root}/`, '')
    .replace(/:\d+(-\d+)?$/, '')
  const short = name.replace(/^[.ab]?\//, '')
  for (const each of [typed, name, short]) {
    const exact = files.filter(({path, oldPath}) => path === each || oldPath === each)
    if (exact.length > 0) return exact
  }
  const ending = files.filter(({path}) => path.endsWith(`/${short}`))
  return new Set(ending.map(({path}) => path)).size === 1 ? ending : []
}

/**
 * Parts the findings on a line of the diff from the rest, and gives each of the former the diff's name for its file.
 * One about a changed file as a whole goes on the first line that the diff shows, without its suggestion.
 */
export function placeFindings(
  all: readonly Finding[],
  files: readonly FilePatch[],
  root: string,
): {findings: Finding[]; outside: Finding[]} {
  const findings = new Map<string, Finding>()
  const outside: Finding[] = []
  const keep = (finding: Finding): void => {
    const key = `${finding.path}:${finding.line}:${finding.title}`
    if (!isAtLeast(finding, findings.get(key)?.severity ?? 'low')) return
    findings.set(key, finding)
  }
  for (const finding of all) {
    const named = filesNamed(finding.path, files, root)
    const file = named.find(({lines}) => lines.has(finding.line))
    const whole = named.find(({lines}) => finding.line < 1 || lines.size === 0)
    if (file) keep({...finding, path: file.path})
    else if (whole) keep({...finding, path: whole.path, line: [...whole.lines.keys()][0] ?? 1, suggestion: null})
    else outside.push(finding)
  }
  return {findings: [...findings.values()], outside}
}

export const isAtLeast = ({severity}: Finding, least: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least)

export function describeFinding({path, line, severity, title, body}: Finding): string {
  return [`${path}:${line} [${severity}] ${title}`, ...body.split('\n').filter(Boolean)].join('\n  ')
}
