// Reads a unified diff into numbered rows, so that a finding can name its line and be checked against it.

export interface FilePatch {
  path: string
  /** Its name before a rename. */
  oldPath: string
  /** What the model is shown. */
  rows: string[]
  /** The text of each line that the diff shows, by its number in the new file, or in the old one if it was deleted. */
  lines: Map<number, string>
  isDeleted: boolean
  isBinary: boolean
}

const ESCAPES: Record<string, string> = {a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v'}

/** Git quotes a name with odd characters as C would, a byte at a time. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name.replace(/\t$/, '')
  const bytes = Buffer.from(name.replace(/\t$/, '').slice(1, -1))
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    )
  return Buffer.from(bytes, 'latin1').toString()
}

function namesIn(header: string): {path: string; oldPath: string} {
  const [from, to] = ['from', 'to'].map((end) => new RegExp(`^(?:rename|copy) ${end} (.+)$`, 'm').exec(header)?.[1])
  if (from && to) return {path: unquoted(to), oldPath: unquoted(from)}
  // Without a rename both halves of the first line name one file, whatever spaces they hold.
  const both = header.split('\n', 1)[0]?.slice('diff --git '.length) ?? ''
  const path = unquoted(both.slice((both.length + 1) / 2)).slice('b/'.length)
  return {path, oldPath: path}
}

function fileOf(section: string): FilePatch {
  const start = section.search(/\n@@ /)
  const header = start < 0 ? section : section.slice(0, start)
  const isDeleted = header.includes('\ndeleted file mode')
  const rows = header.split('\n').filter((row) => /^(new|old|deleted|rename|Binary)/.test(row))
  const lines = new Map<number, string>()
  let number = 0
  for (const row of start < 0
    ? []
    : section
        .slice(start + 1)
        .replace(/\n$/, '')
        .split('\n')) {
    const [, old, current] = /^@@ -(\d+)\S* \+(\d+)/.exec(row) ?? []
    if (old !== undefined) number = Number(isDeleted ? old : current)
    const hasNumber = old === undefined && !row.startsWith('\\') && (isDeleted || !row.startsWith('-'))
    rows.push(`${(hasNumber ? String(number) : '').padStart(5)} ${row}`)
    if (hasNumber) lines.set(number++, row.slice(1))
  }
  return {...namesIn(header), rows, lines, isDeleted, isBinary: /^Binary files /m.test(header)}
}

export function parsePatch(diff: string): FilePatch[] {
  return diff
    .split(/(?<=\n)(?=diff --git )/)
    .filter((section) => section.startsWith('diff --git '))
    .map(fileOf)
}
