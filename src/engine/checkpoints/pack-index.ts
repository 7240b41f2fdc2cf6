import fs from 'node:fs'
import {readRange, statOf, writeAtomically} from '../../platform/files.js'
import {contentId} from './content-id.js'
import type {Row} from './pack-records.js'

/** Records of one pack, and how that pack looked just after they were written. */
export interface IndexLine {
  pack: string
  stamp: string
  /** When the machine that wrote the pack was started, in seconds; 0 once it has been read back after a restart. */
  boot: number
  rows: Row[]
}

const SUM_LENGTH = 8
const sumOf = (json: string): string => contentId(Buffer.from(json)).slice(0, SUM_LENGTH)

function encode(line: IndexLine): string {
  const json = JSON.stringify(line)
  return `${sumOf(json)}${json}\n`
}

/** The file that says where each record lies. It is only a cache: the packs can rebuild it. */
export class PackIndex {
  private seen: fs.Stats | undefined
  /** The first line's checksum, which tells a rewritten index from a longer one even if the inode is used again. */
  private head = ''

  constructor(private readonly file: string) {}

  /** The lines that are new to us. With `isAll` they replace the earlier ones. A damaged index has none. */
  news(): {lines: IndexLine[]; isAll: boolean} {
    const {seen, head} = this
    const now = statOf(this.file)
    if (now?.ctimeMs === seen?.ctimeMs && now?.size === seen?.size) return {lines: [], isAll: false}
    this.noteSeen()
    if (!now) return {lines: [], isAll: true}
    const from = seen?.ino === now.ino && seen.size < now.size && head === this.head ? seen.size : 0
    const texts = readRange(this.file, from, now.size - from)
      .toString()
      .split('\n')
    if (texts.pop() !== '' || texts.some((text) => sumOf(text.slice(SUM_LENGTH)) !== text.slice(0, SUM_LENGTH))) {
      this.rewrite([])
      return {lines: [], isAll: true}
    }
    return {lines: texts.map((text) => JSON.parse(text.slice(SUM_LENGTH))), isAll: from === 0}
  }

  append(line: IndexLine): void {
    fs.appendFileSync(this.file, encode(line), {mode: 0o600})
    this.noteSeen()
  }

  rewrite(lines: readonly IndexLine[]): void {
    writeAtomically(this.file, lines.map(encode).join(''))
    this.noteSeen()
  }

  private noteSeen(): void {
    this.seen = statOf(this.file)
    this.head = this.seen ? readRange(this.file, 0, SUM_LENGTH).toString() : ''
  }
}
