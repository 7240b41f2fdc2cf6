// Reads git's object files, as gitformat-pack(5) describes them, so that a restore needs neither git nor `.git`.

import fs from 'node:fs'
import {inflateSync} from 'node:zlib'
import {readRange} from '../../platform/files.js'
import {ID_BYTES} from './content-id.js'
import {MAX_FILE_BYTES} from './limits.js'

const INDEX_VERSION_2 = 'ff744f6300000002'
const FANOUT_AT = 8
const IDS_AT = FANOUT_AT + 256 * 4
const OFFSET_DELTA = 6
const ID_DELTA = 7
/** Git writes no longer chain of deltas. */
const MAX_DEPTH = 4095
const MAX_HEADER_BYTES = 48
const INFLATING = {maxOutputLength: MAX_FILE_BYTES * 32}
/** The id that is being looked up. */
const WANTED = Buffer.alloc(ID_BYTES)
const WANTED_WORDS = new DataView(WANTED.buffer, WANTED.byteOffset)

/** Reads git's variable-length numbers, in which a byte's top bit says that another follows. */
export class Cursor {
  constructor(
    private readonly bytes: Buffer,
    public at = 0,
  ) {}

  byte(): number {
    return this.bytes.readUInt8(this.at++)
  }

  /** Lowest bits first. */
  size(): number {
    const byte = this.byte()
    return byte & 0x80 ? (byte & 0x7f) + this.size() * 128 : byte
  }

  /** Highest bits first. */
  distance(): number {
    let value = -1
    for (let byte = 0x80; byte & 0x80; value = (value + 1) * 128 + (byte & 0x7f)) byte = this.byte()
    return value
  }

  /** A number of which only the bytes that `mask` marks are stored. */
  sparse(mask: number): number {
    let value = 0
    for (let place = 0; place < 4; place++) if (mask & (1 << place)) value += this.byte() * 256 ** place
    return value
  }
}

function applyDelta(base: Buffer, delta: Buffer): Buffer {
  const cursor = new Cursor(delta)
  cursor.size()
  const result = Buffer.alloc(cursor.size())
  for (let filled = 0; cursor.at < delta.length; ) {
    const step = cursor.byte()
    if (step & 0x80) {
      const from = cursor.sparse(step & 0x0f)
      filled += base.copy(result, filled, from, from + (cursor.sparse((step >> 4) & 7) || 0x10000))
    } else {
      filled += delta.copy(result, filled, cursor.at, cursor.at + step)
      cursor.at += step
    }
  }
  return result
}

export function readLooseObject(file: string): Buffer {
  const bytes = inflateSync(fs.readFileSync(file), INFLATING)
  return bytes.subarray(bytes.indexOf(0) + 1)
}

/** One pack and its index. Damage makes it throw or give wrong bytes, so the caller checks what it gets. */
export class GitPack {
  private readonly index: Buffer
  private readonly view: DataView
  private readonly count: number

  /** `stem` is the path without `.pack` or `.idx`. */
  constructor(private readonly stem: string) {
    this.index = fs.readFileSync(`${stem}.idx`)
    this.view = new DataView(this.index.buffer, this.index.byteOffset, this.index.length)
    const isKnown = this.index.length > IDS_AT && this.index.toString('hex', 0, FANOUT_AT) === INDEX_VERSION_2
    const count = isKnown ? this.index.readUInt32BE(IDS_AT - 4) : 0
    this.count = this.index.length >= IDS_AT + count * (ID_BYTES + 8) ? count : 0
  }

  has(id: string): boolean {
    return this.positionOf(id) >= 0
  }

  read(id: string): Buffer {
    const deltas: Buffer[] = []
    for (let offset = this.offsetOf(id); deltas.length <= MAX_DEPTH; ) {
      const header = readRange(`${this.stem}.pack`, offset, MAX_HEADER_BYTES)
      const cursor = new Cursor(header)
      const first = cursor.byte()
      const type = (first >> 4) & 7
      const size = (first & 0x0f) + (first & 0x80 ? cursor.size() * 16 : 0)
      let base: number | undefined
      if (type === OFFSET_DELTA) base = offset - cursor.distance()
      else if (type === ID_DELTA) {
        base = this.offsetOf(header.toString('hex', cursor.at, cursor.at + ID_BYTES))
        cursor.at += ID_BYTES
      }
      // The deflated length is not stored, and is never much more than the inflated one.
      const deflated = readRange(`${this.stem}.pack`, offset + cursor.at, Math.ceil(size * 1.15) + 128)
      const bytes = inflateSync(deflated, INFLATING)
      if (base === undefined) return deltas.reduceRight(applyDelta, bytes)
      deltas.push(bytes)
      offset = base
    }
    throw new RangeError('The deltas of a git object lead in a circle.')
  }

  private offsetOf(id: string): number {
    const offsetsAt = IDS_AT + this.count * (ID_BYTES + 4)
    const offset = this.index.readUInt32BE(offsetsAt + this.positionOf(id) * 4)
    if (offset < 2 ** 31) return offset
    return Number(this.index.readBigUInt64BE(offsetsAt + this.count * 4 + (offset - 2 ** 31) * 8))
  }

  /** Compares four bytes at a time, as numbers, which is much quicker than comparing slices of the index. */
  private positionOf(id: string): number {
    if (WANTED.write(id, 'hex') < ID_BYTES) return -1
    const lead = WANTED_WORDS.getUint32(0)
    for (let low = 0, high = this.count; low < high; ) {
      const middle = (low + high) >>> 1
      const at = IDS_AT + middle * ID_BYTES
      let order = this.view.getUint32(at) - lead
      for (let word = 1; order === 0 && word < ID_BYTES / 4; word++)
        order = this.view.getUint32(at + word * 4) - WANTED_WORDS.getUint32(word * 4)
      if (order === 0) return middle
      if (order < 0) low = middle + 1
      else high = middle
    }
    return -1
  }
}
