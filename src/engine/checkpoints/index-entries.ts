// Reads git's index, as gitformat-index(5) describes it. `git ls-files` has no stable way to print the times.
import fs from 'node:fs'
import {ID_BYTES} from './content-id.js'
import {Cursor} from './git-pack.js'

const ENTRIES_AT = 12
const ID_AT = 40
const FLAGS_AT = ID_AT + ID_BYTES
const REGULAR_FILE = 0o10
const EXTENDED = 0x4000
const STAGE = 0x3000

/** A tracked file, and how it looked when git last compared it with the object `id`. */
export interface IndexEntry {
  id: string
  ctimeMs: number
  mtimeMs: number
  /** These two are cut to 32 bits. */
  ino: number
  size: number
}

/** The regular files by the absolute path of their folder, and then by name. */
export type IndexEntries = Map<string, Map<string, IndexEntry>>

const decoded = (name: string): string => (/[\x80-\xff]/.test(name) ? Buffer.from(name, 'latin1').toString() : name)

function parse(bytes: Buffer, top: string): IndexEntries {
  const entries: IndexEntries = new Map()
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const version = view.getUint32(4)
  if (bytes.toString('latin1', 0, 4) !== 'DIRC' || version < 2 || version > 4) return entries
  // Slicing these is far cheaper than decoding each name and id.
  const text = bytes.toString('latin1')
  const hex = bytes.toString('hex')
  const timeAt = (at: number): number => view.getUint32(at) * 1000 + view.getUint32(at + 4) / 1e6
  let last: {prefix: string; files: Map<string, IndexEntry>} | undefined
  /** The index is sorted, so most files lie in the same folder as the one before. */
  const filesUnder = (prefix: string): Map<string, IndexEntry> => {
    if (last?.prefix !== prefix) {
      const folder = `${top}/${decoded(prefix)}`.slice(0, -1)
      last = {prefix, files: entries.get(folder) ?? new Map()}
      entries.set(folder, last.files)
    }
    return last.files
  }
  let name = ''
  for (let left = view.getUint32(8), at = ENTRIES_AT; left > 0; left--) {
    const flags = view.getUint16(at + FLAGS_AT)
    const cursor = new Cursor(bytes, at + FLAGS_AT + (flags & EXTENDED ? 4 : 2))
    const shared = version === 4 ? name.slice(0, name.length - cursor.distance()) : ''
    const end = text.indexOf('\0', cursor.at)
    if (end < 0) throw new RangeError('The index ends in the middle of a name.')
    name = shared + text.slice(cursor.at, end)
    const baseAt = name.lastIndexOf('/') + 1
    if (view.getUint32(at + 24) >>> 12 === REGULAR_FILE && !(flags & (STAGE | EXTENDED)))
      filesUnder(name.slice(0, baseAt)).set(decoded(name.slice(baseAt)), {
        id: hex.slice((at + ID_AT) * 2, (at + FLAGS_AT) * 2),
        ctimeMs: timeAt(at),
        mtimeMs: timeAt(at + 8),
        ino: view.getUint32(at + 20),
        size: view.getUint32(at + 36),
      })
    at = version === 4 ? end + 1 : at + ((end - at + 8) & ~7)
  }
  return entries
}

/** An index that cannot be read has no entries, and so every file is copied. */
export function readGitIndex(file: string, top: string): {entries: IndexEntries; writtenMs: number} {
  try {
    const writtenMs = fs.statSync(file).mtimeMs
    return {entries: parse(fs.readFileSync(file), top), writtenMs}
  } catch {
    return {entries: new Map(), writtenMs: 0}
  }
}
