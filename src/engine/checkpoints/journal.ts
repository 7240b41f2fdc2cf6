import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import {isJsonObject, isTextList, type JsonObject, tryParseJson} from '../../core/json.js'
import {statOf, writeAtomically} from '../../platform/files.js'
import type {GitChange, GitPosition} from './git-state.js'

export const CHECKPOINT_FORMAT = 2

/** What is known of a call, or of an undo, only once it has ended. */
export interface Aftermath {
  /** The number of the newest checkpoint at its end, which shows what ran beside it. */
  ended?: number
  /** Files that it brought in from where no snapshot holds them, and so are not new. */
  arrived?: string[]
  gitChange?: GitChange
  /** What an undo moved: the id of each file or folder, and where it was. */
  moved?: {id: string; from: string}[]
  /** The first few paths that a restore or a rollback changed, for telling the model. */
  reverted?: {paths: string[]; count: number}
}

export interface Checkpoint extends Aftermath {
  id: string
  /** ISO 8601. */
  time: string
  kind: 'manual' | 'call' | 'run' | 'safety'
  label: string
  snapshot: string
  /** The snapshot from after the call; missing if the run was killed first. */
  after?: string
  session?: string
  /** The session entry of the prompt that the call served. */
  turn?: string
  /** The files that a file tool named. */
  files?: string[]
  /** For a call that has been undone, the number of the newest checkpoint at that time. */
  undone?: number
  git?: GitPosition
  /** The process that runs a call which may write anywhere. A file tool's call has none. */
  pid?: number
  /** For the safety checkpoint of an undo, the calls that it took back. */
  undoes?: string[]
}

export const numberOf = (id: string): number => Number(/^(?:cp)?(\d+)$/i.exec(id.trim())?.[1])

function isCheckpoint(line: JsonObject): line is JsonObject & Checkpoint {
  const texts = [line.id, line.time, line.kind, line.label, line.snapshot, line.after ?? '']
  return isTextList(texts) && (line.files === undefined || isTextList(line.files)) && numberOf(line.id as string) > 0
}

/** A project's list of checkpoints: a header, then one line for each. Writers hold the store's lock. */
export class Journal {
  /** Oldest first. */
  checkpoints: Checkpoint[] = []
  /** The snapshot that was stored last. */
  latest: string | undefined
  version = CHECKPOINT_FORMAT
  unreadableLines = 0
  prunedAt = Date.now()
  /** Goes up whenever somebody else turns out to have written. */
  generation = 0
  private readonly file: string
  private next = 1
  private stamp: string | undefined
  private isWhole = true

  constructor(readonly folder: string) {
    this.file = path.join(folder, 'journal.jsonl')
  }

  /** Reads the file, unless it is as we left it. A line that a crash cut short is passed over. */
  load(): this {
    const stamp = this.currentStamp()
    if (stamp === this.stamp) return this
    const text = stamp === '' ? '' : fs.readFileSync(this.file, 'utf8')
    const byId = new Map<unknown, Checkpoint>()
    this.latest = undefined
    this.version = CHECKPOINT_FORMAT
    const texts = text.split('\n').filter(Boolean)
    const lines = texts.map(tryParseJson).filter(isJsonObject)
    this.unreadableLines = texts.length - lines.length
    for (const line of lines) {
      if (line.version !== undefined) this.readHeader(line)
      else if (isCheckpoint(line)) {
        byId.set(line.id, line)
        this.latest = line.after ?? line.snapshot
        this.next = Math.max(this.next, numberOf(line.id) + 1)
      } else if (typeof line.after === 'string') {
        Object.assign(byId.get(line.id) ?? {}, line)
        if (byId.has(line.id)) this.latest = line.after
      } else if (typeof line.undone === 'number') Object.assign(byId.get(line.id) ?? {}, {undone: line.undone})
    }
    this.checkpoints = [...byId.values()]
    this.isWhole = text === '' || text.endsWith('\n')
    this.stamp = stamp
    this.generation++
    return this
  }

  /** Takes `cp0012`, `cp12`, `12`, `latest`, or a label. Of several with one label, it is the newest. */
  find(id: string): Checkpoint {
    const wanted = id.trim().toLowerCase()
    const found =
      this.checkpoints.find((checkpoint) => numberOf(checkpoint.id) === numberOf(id)) ??
      (wanted === 'latest' ? this.checkpoints.at(-1) : undefined) ??
      this.checkpoints.findLast(({label}) => label !== '' && label === id) ??
      this.checkpoints.findLast(({label}) => label !== '' && label.toLowerCase() === wanted)
    if (!found) throw new UsageError(`This project has no checkpoint "${id}". Run "cc checkpoint list" to see them.`)
    return found
  }

  add(fields: Omit<Checkpoint, 'id' | 'time'>): Checkpoint {
    const checkpoint = {id: `cp${String(this.next).padStart(4, '0')}`, time: new Date().toISOString(), ...fields}
    this.append(checkpoint)
    this.next++
    this.checkpoints.push(checkpoint)
    this.latest = checkpoint.snapshot
    return checkpoint
  }

  noteAfter(id: string, after: string, aftermath: Aftermath = {}): void {
    const checkpoint = this.checkpoints.findLast((candidate) => candidate.id === id)
    if (!checkpoint) return
    const line = {id, after, ended: this.next - 1, ...aftermath}
    this.append(line)
    Object.assign(checkpoint, line)
    this.latest = after
  }

  noteUndone(calls: readonly Checkpoint[]): void {
    this.mark(calls, this.next - 1)
  }

  noteRedone(calls: readonly Checkpoint[]): void {
    this.mark(calls, 0)
  }

  /**
   * With every file back at `target`, the calls from then on are undone, and earlier calls that were undone after it
   * count as applied again.
   */
  noteRestored(target: Checkpoint): void {
    const then = numberOf(target.id)
    const calls = this.checkpoints.filter(({kind}) => kind === 'call')
    const revived = calls.filter(({id, undone = 0}) => numberOf(id) < then && undone >= then)
    this.mark(revived, 0)
    this.noteUndone(calls.filter(({id, undone}) => numberOf(id) >= then && !undone))
  }

  /** The header remembers the next number, so that an id is never used twice. */
  keepOnly(kept: readonly Checkpoint[]): void {
    this.prunedAt = Date.now()
    writeAtomically(this.file, [this.header(), ...kept].map((line) => `${JSON.stringify(line)}\n`).join(''))
    this.stamp = undefined
    this.load()
  }

  private mark(calls: readonly Checkpoint[], undone: number): void {
    for (const call of calls) {
      this.append({id: call.id, undone})
      call.undone = undone
    }
  }

  private header(): JsonObject {
    return {version: CHECKPOINT_FORMAT, next: this.next, prunedAt: this.prunedAt}
  }

  private readHeader({version, next, prunedAt}: JsonObject): void {
    if (Number(version) > CHECKPOINT_FORMAT)
      throw new UsageError(
        `${this.file} has checkpoint format ${version}, and this cc reads up to ${CHECKPOINT_FORMAT}. Upgrade cc.`,
      )
    this.version = Number(version)
    this.next = Math.max(this.next, Number(next) || 1)
    this.prunedAt = Number(prunedAt) || 0
  }

  private append(line: object): void {
    const lead = this.stamp === '' ? `${JSON.stringify(this.header())}\n` : this.isWhole ? '' : '\n'
    fs.appendFileSync(this.file, `${lead}${JSON.stringify(line)}\n`, {mode: 0o600})
    this.isWhole = true
    this.stamp = this.currentStamp()
  }

  private currentStamp(): string {
    const stats = statOf(this.file)
    return stats?.size ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : ''
  }
}
