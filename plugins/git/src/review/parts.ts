import type {FilePatch} from './patch.js'

export const MAX_PART_CHARACTERS = 100_000
export const MAX_PARTS = 20

/** A picture has nothing to review, but code that git takes for binary, such as a UTF-16 script, has. */
const CODE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|php|[ch](pp)?|cc|(ba|z)?sh|psm?1|bat|cmd|sql|ya?ml|json|toml|xml|html?|tf)$/i

export interface LeftOut {
  path: string
  reason: string
}

/** Fills each request with whole files where it can, and cuts a longer file between its lines. */
export function partsOf(
  files: readonly FilePatch[],
  size: number,
  most: number,
): {parts: string[]; leftOut: LeftOut[]} {
  const parts = ['']
  const leftOut: LeftOut[] = []
  const fits = (length: number): boolean => (parts.at(-1)?.length ?? 0) + length <= size
  const begin = (): boolean => parts.at(-1) === '' || (parts.length < most && parts.push('') > 0)
  const addFile = ({path, rows, isBinary, isDeleted}: FilePatch): string | undefined => {
    if (isBinary && !isDeleted && CODE.test(path)) return 'git takes it for binary, so the diff does not show its code'
    const heading = `=== ${path}\n`
    const whole = rows.reduce((sum, row) => sum + row.length + 1, heading.length)
    if (rows.some((row) => heading.length + row.length >= size)) return 'it has a line too long for one request'
    const full = `the diff needs more than ${most} request${most === 1 ? '' : 's'}`
    if (!fits(whole) && !begin()) return full
    parts[parts.length - 1] += heading
    for (const row of rows) {
      if (!fits(row.length + 1)) {
        if (!begin()) return `its end was not reached: ${full}`
        parts[parts.length - 1] += heading
      }
      parts[parts.length - 1] += `${row}\n`
    }
    return undefined
  }
  for (const file of files) {
    const reason = addFile(file)
    if (reason) leftOut.push({path: file.path, reason})
  }
  return {parts: parts.filter(Boolean), leftOut}
}
