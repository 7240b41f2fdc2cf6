// Codex's patch format.
import {CcError} from '../../../core/errors.js'
import {clip} from '../../../core/text.js'

export interface Hunk {
  /** The text of its `@@` lines: each names a line above the change. */
  anchors: string[]
  lines: {mark: ' ' | '-' | '+'; text: string}[]
  atEnd: boolean
}

export type FilePatch =
  | {kind: 'add'; path: string; content: string}
  | {kind: 'delete'; path: string}
  | {kind: 'update'; path: string; moveTo?: string; hunks: Hunk[]}

const MAX_PATCH_FILES = 200

const HEADER = /^\*\*\* *(add|delete|update) file: *(\S.*)$/i
const MOVE = /^\*\*\* *move to: *(\S.*)$/i
const BEGIN = /^\*\*\* *begin patch( \*\*\*)?$/i
const END = /^\*\*\* *end patch( \*\*\*)?$/i
const END_OF_FILE = /^\*\*\* *end of file$/i
/** A fence or a heredoc around the patch. */
const WRAPPING = /^(```\w*|(apply_patch *)?<<-? *['"]?\w+['"]?|[A-Z_]+)?$/

function fault(line: string, expected: string): CcError {
  return new CcError(`Nothing was changed: the patch has ${JSON.stringify(clip(line, 80))} where it needs ${expected}.`)
}

/** The lines between the first and last marker. Without the last, the patch may have been cut short. */
function bodyOf(patch: string): string[] {
  const lines = patch.trim().split(/\r?\n/)
  const first = lines.findIndex((line) => !WRAPPING.test(line.trim()))
  const last = lines.findLastIndex((line) => !WRAPPING.test(line.trim()))
  if (!BEGIN.test(lines[first]?.trim() ?? ''))
    throw fault(lines[first] ?? '', '"*** Begin Patch", then "*** Update File: PATH" and hunks that start with "@@"')
  if (!END.test(lines[last]?.trim() ?? '')) throw fault(lines[last] ?? '', '"*** End Patch" as its last line')
  return lines.slice(first + 1, last).filter((line) => !BEGIN.test(line) && !END.test(line))
}

function withoutLastBlanks(lines: string[]): string[] {
  return lines.slice(0, lines.findLastIndex((line) => line !== '') + 1)
}

function hunksOf(lines: string[]): Hunk[] {
  const hunks: Hunk[] = []
  let blanks = 0
  for (const line of lines) {
    // Between two lines of a hunk, an empty one is context that has lost its space.
    if (line === '') {
      blanks++
      continue
    }
    const [mark, isAnchor] = [line[0], line.startsWith('@@')]
    let hunk = hunks.at(-1)
    if (!hunk || hunk.atEnd || (isAnchor && hunk.lines.length > 0)) {
      hunk = {anchors: [], lines: [], atEnd: false}
      hunks.push(hunk)
    }
    if (isAnchor) {
      // The line numbers of a unified diff are seldom right, and are not used.
      const anchor = /^@@ -\d/.test(line) ? '' : line.replace(/^@@ ?| ?@@$/g, '')
      if (anchor.trim()) hunk.anchors.push(anchor)
    } else if (END_OF_FILE.test(line.trim())) hunk.atEnd = true
    else if (mark === ' ' || mark === '-' || mark === '+') {
      for (; blanks > 0 && hunk.lines.length > 0; blanks--) hunk.lines.push({mark: ' ', text: ''})
      hunk.lines.push({mark, text: line.slice(1)})
    } else if (line !== '\\ No newline at end of file')
      throw fault(line, 'a line that starts with " ", "-", "+" or "@@"')
    blanks = 0
  }
  return hunks.filter((hunk) => hunk.lines.length > 0)
}

function filePatchOf(kind: string, path: string, lines: string[]): FilePatch {
  if (kind === 'delete') {
    const stray = lines.find((line) => line !== '' && !line.startsWith('-'))
    if (stray !== undefined) throw fault(stray, `the next file, since deleting ${path} takes no lines`)
    return {kind, path}
  }
  if (kind === 'add') {
    const stray = lines.find((line) => line !== '' && !line.startsWith('+'))
    if (stray !== undefined) throw fault(stray, `a line that starts with "+", as all do in the new file ${path}`)
    return {kind, path, content: lines.map((line) => `${line.slice(1)}\n`).join('')}
  }
  const moveTo = MOVE.exec(lines[0] ?? '')?.[1]?.trim()
  const hunks = hunksOf(lines.slice(moveTo ? 1 : 0))
  if (!moveTo && !hunks.some((hunk) => hunk.lines.some(({mark}) => mark !== ' ')))
    throw new CcError(`Nothing was changed: the patch has no "-" or "+" line for ${path}. Mark the lines that change.`)
  return {kind: 'update', path, moveTo, hunks}
}

export function parsePatch(patch: string): FilePatch[] {
  const sections: {kind: string; path: string; lines: string[]}[] = []
  for (const line of bodyOf(patch)) {
    const [, kind, path] = HEADER.exec(line) ?? []
    const section = sections.at(-1)
    if (kind && path) sections.push({kind: kind.toLowerCase(), path: path.trim(), lines: []})
    else if (section) section.lines.push(line)
    else if (line.trim()) throw fault(line, '"*** Add File: PATH", "*** Update File: PATH" or "*** Delete File: PATH"')
  }
  if (sections.length === 0) throw new CcError('The patch names no file. Start one with "*** Update File: PATH".')
  if (sections.length > MAX_PATCH_FILES)
    throw new CcError(`The patch is over the limit of ${MAX_PATCH_FILES} files. Send it in parts.`)
  return sections.map(({kind, path, lines}) => filePatchOf(kind, path, withoutLastBlanks(lines)))
}

/** A hunk's lines as they are before the change, or after it. */
export const sideOf = ({lines}: Hunk, side: 'old' | 'new'): string[] =>
  lines.filter(({mark}) => mark !== (side === 'old' ? '+' : '-')).map(({text}) => text)
