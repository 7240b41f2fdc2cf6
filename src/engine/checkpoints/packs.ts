import fs from 'node:fs'
import os from 'node:os'
import {newId} from '../../core/ids.js'
import {listFolder, makePrivateFolder, readRange, statOf} from '../../platform/files.js'
import {type IndexLine, PackIndex} from './pack-index.js'
import {decodeRecord, encodeRecord, intactRows, type PackRecord, type Row} from './pack-records.js'

/** A pack is closed at this size, so that checking or rewriting one is quick. */
const PACK_BYTES = 32 * 1024 * 1024
const BUFFER_BYTES = 4 * 1024 * 1024
const BOOT_TOLERANCE_S = 5

const bootTime = (): number => Math.round(Date.now() / 1000 - os.uptime())

/**
 * The store's own copies, appended to a few large files. Nothing waits for the disk. Instead, a pack is read back
 * whenever somebody else has touched it, and after the machine has restarted. Callers hold the store's lock.
 */
export class Packs {
  private readonly packs = new Map<string, IndexLine>()
  private readonly places = new Map<string, {pack: string; row: Row}>()
  private readonly pending = new Map<string, PackRecord>()
  private pendingBytes = 0
  private listedAt: number | undefined
  private readonly index: PackIndex

  /** `onLoss` is called whenever a record that was here may be gone. */
  constructor(
    private readonly folder: string,
    private readonly onLoss: () => void,
  ) {
    this.index = new PackIndex(`${folder}/index`)
  }

  get bytes(): number {
    return [...this.packs.keys()].reduce((sum, pack) => sum + this.sizeOfPack(pack), 0)
  }

  /** Catches up with other processes, and reads back the packs that are in doubt, or all of them. */
  load({readsAll = false} = {}): void {
    const {lines, isAll} = this.index.news()
    if (isAll) this.replace(lines)
    else for (const line of lines) this.learn(line)
    const changedAt = statOf(this.folder)?.ctimeMs
    const entries = isAll || readsAll || changedAt !== this.listedAt ? listFolder(this.folder) : []
    this.listedAt = changedAt
    const onDisk = entries.flatMap(({name}) => (name.endsWith('.pack') ? name : []))
    const doubted = [...new Set([...this.packs.keys(), ...onDisk])].filter((pack) => {
      const known = this.packs.get(pack)
      return readsAll || known?.stamp !== this.stampOf(pack) || (known.boot !== 0 && !this.isOfThisBoot(known))
    })
    if (doubted.length > 0) this.readBack(doubted)
  }

  has(id: string): boolean {
    return this.places.has(id) || this.pending.has(id)
  }

  sizeOf(id: string): number {
    return this.places.get(id)?.row[2] ?? 0
  }

  /** The chunks that a record is made of; none if it holds its bytes itself. */
  chunksOf(id: string): string[] {
    const record = this.places.get(id)?.row[3] === 0 ? undefined : this.read(id)
    return record && 'chunks' in record ? record.chunks : []
  }

  /** A damaged record is forgotten, so that the next copy of its content takes its place. */
  read(id: string): PackRecord | undefined {
    const place = this.places.get(id)
    if (!place) return this.pending.get(id)
    const file = this.fileOf(place.pack)
    const record = statOf(file) && decodeRecord(readRange(file, place.row[1], place.row[2]))
    if (record?.id === id) return record
    this.readBack([place.pack])
    return undefined
  }

  add(record: PackRecord): void {
    this.pending.set(record.id, record)
    this.pendingBytes += 'bytes' in record ? record.bytes.length : 0
    if (this.pendingBytes > BUFFER_BYTES) this.flush()
  }

  flush(): void {
    if (this.pending.size === 0) return
    const records = [...this.pending.values()]
    this.pending.clear()
    this.pendingBytes = 0
    const open = [...this.packs.keys()].find((pack) => this.sizeOfPack(pack) < PACK_BYTES)
    try {
      const line = this.write(open ?? `${newId()}.pack`, records)
      this.index.append(line)
      this.learn(line)
    } catch (error) {
      this.onLoss()
      throw error
    }
  }

  /** Waits for the disk. This comes before another copy of the same content is deleted. */
  sync(): void {
    this.flush()
    for (const {pack, boot} of this.packs.values()) if (boot !== 0) this.syncPack(pack)
  }

  /** Rewrites each pack that holds anything else. Those with nothing to keep go first, which makes room. */
  keepOnly(ids: ReadonlySet<string>): void {
    this.flush()
    const plans = [...this.packs.values()].map(({pack, rows}) => {
      const kept = rows.filter((row) => ids.has(row[0]) && this.places.get(row[0])?.row === row)
      return {pack, kept, bytes: kept.reduce((sum, row) => sum + row[2], 0)}
    })
    const wasteful = plans.filter(({pack, bytes}) => bytes === 0 || bytes < this.sizeOfPack(pack))
    if (wasteful.length === 0) return
    const lines = new Map(this.packs)
    for (const {pack, kept} of wasteful.sort((a, b) => a.bytes - b.bytes)) {
      if (kept.length > 0) {
        const bytes = fs.readFileSync(this.fileOf(pack))
        const records = kept.flatMap(([, offset]) => decodeRecord(bytes.subarray(offset)) ?? [])
        const line = this.write(`${newId()}.pack`, records)
        this.syncPack(line.pack)
        lines.set(line.pack, line)
      }
      fs.rmSync(this.fileOf(pack), {force: true})
      lines.delete(pack)
    }
    this.rewriteIndex([...lines.values()])
  }

  private write(pack: string, records: readonly PackRecord[]): IndexLine {
    const encoded = records.map(encodeRecord)
    let offset = this.sizeOfPack(pack)
    const rows = records.map((record, n): Row => {
      const {length} = encoded[n] as Buffer
      offset += length
      return [record.id, offset - length, length, 'chunks' in record ? 1 : 0]
    })
    if (!this.packs.has(pack)) makePrivateFolder(this.folder)
    fs.appendFileSync(this.fileOf(pack), Buffer.concat(encoded), {mode: 0o600})
    return {pack, stamp: this.stampOf(pack), boot: bootTime(), rows}
  }

  private readBack(doubted: readonly string[]): void {
    const lines = new Map(this.packs)
    for (const pack of doubted) {
      const known = lines.get(pack)
      const stamp = this.stampOf(pack)
      const boot = known?.stamp === stamp && !this.isOfThisBoot(known) ? 0 : bootTime()
      if (stamp === '') lines.delete(pack)
      else lines.set(pack, {pack, stamp, boot, rows: intactRows(fs.readFileSync(this.fileOf(pack)))})
    }
    this.rewriteIndex([...lines.values()])
  }

  private rewriteIndex(lines: readonly IndexLine[]): void {
    this.replace(lines)
    this.index.rewrite(lines)
  }

  private replace(lines: readonly IndexLine[]): void {
    this.packs.clear()
    this.places.clear()
    for (const line of lines) this.learn(line)
    this.onLoss()
  }

  private learn(line: IndexLine): void {
    const rows = this.packs.get(line.pack)?.rows ?? []
    for (const row of line.rows) {
      rows.push(row)
      this.places.set(row[0], {pack: line.pack, row})
    }
    this.packs.set(line.pack, {...line, rows})
  }

  private syncPack(pack: string): void {
    const descriptor = fs.openSync(this.fileOf(pack), 'r+')
    try {
      fs.fsyncSync(descriptor)
    } finally {
      fs.closeSync(descriptor)
    }
  }

  private isOfThisBoot({boot}: IndexLine): boolean {
    return Math.abs(boot - bootTime()) <= BOOT_TOLERANCE_S
  }

  private sizeOfPack(pack: string): number {
    return statOf(this.fileOf(pack))?.size ?? 0
  }

  private stampOf(pack: string): string {
    const stats = statOf(this.fileOf(pack))
    return stats ? `${stats.size} ${stats.ctimeMs}` : ''
  }

  private fileOf(pack: string): string {
    return `${this.folder}/${pack}`
  }
}
