import {fileURLToPath} from 'node:url'
import {plural} from '../../../core/text.js'
import {statOf} from '../../../platform/files.js'

const FOLD_FROM = {lines: 12, characters: 2000}
const FOLD = /\[(?:Pasted|Image) #\d+[^\]\n]*\]/g
/** How terminals write a dropped file: quoted, or with backslashes. */
const DROPPED_WORD = /'([^']+)'|"([^"]+)"|((?:\\.|[^ \n])+)/g
const LONGEST_DROP = 10_000

function fileNamedBy(word: string): string | undefined {
  try {
    const file = word.startsWith('file://') ? fileURLToPath(word) : word
    return file.startsWith('/') && statOf(file)?.isFile() ? file : undefined
  } catch {
    return undefined
  }
}

/** The files that a paste names, if it holds nothing else, as when files are dragged into the window. */
function droppedFiles(text: string): string[] {
  if (text.length > LONGEST_DROP || !/^\s*['"]?(file:)?\/./.test(text)) return []
  const whole = fileNamedBy(text.trim())
  if (whole) return [whole]
  const files = [...text.matchAll(DROPPED_WORD)].map(([, single, double, bare = '']) =>
    fileNamedBy(single ?? double ?? bare.replace(/\\(.)/g, '$1')),
  )
  return files.every((file) => file !== undefined) ? files : []
}

/** Remembers what was pasted: the long texts that the draft shows as one line, and the files that were dragged in. */
export class Pastes {
  private readonly folds = new Map<string, string>()
  /** By the text that names them. */
  private readonly dragged = new Map<string, string[]>()

  /** What to put in the draft for a paste. */
  add(text: string): string {
    this.noteDragged(text)
    const lines = text.trimEnd().split('\n').length
    if (lines < FOLD_FROM.lines && text.length < FOLD_FROM.characters) return text
    return this.fold('Pasted', `, ${lines > 1 ? plural(lines, 'line') : plural(text.length, 'character')}`, text)
  }

  addImage(file: string): string {
    this.dragged.set(file, [file])
    return this.fold('Image', '', `"${file}"`)
  }

  noteDragged(text: string): void {
    const files = droppedFiles(text)
    if (files.length > 0) this.dragged.set(text.trim(), files)
  }

  unfolded(text: string): string {
    return this.folds.size === 0 ? text : text.replace(FOLD, (fold) => this.folds.get(fold) ?? fold)
  }

  /** The fold that ends at this position. */
  foldBefore(text: string, position: number): string | undefined {
    return text[position - 1] === ']' ? [...this.folds.keys()].find((fold) => text.endsWith(fold, position)) : undefined
  }

  /** The dragged files that a message still names. */
  draggedIn(message: string): string[] {
    return [...this.dragged].flatMap(([text, files]) => (message.includes(text) ? files : []))
  }

  private fold(kind: string, size: string, text: string): string {
    const fold = `[${kind} #${this.folds.size + 1}${size}]`
    this.folds.set(fold, text)
    return fold
  }
}
