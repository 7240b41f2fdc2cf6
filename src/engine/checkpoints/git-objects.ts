import {createHash} from 'node:crypto'
import fs from 'node:fs'
import {errorCode} from '../../core/errors.js'
import {isJsonObject, tryParseJson} from '../../core/json.js'
import {listFolder, makePrivateFolder, readRange, statOf, writeAtomically} from '../../platform/files.js'
import {contentId, ID_BYTES, isId} from './content-id.js'
import {GitPack, readLooseObject} from './git-pack.js'

/** Git often touches a pack without changing it. A larger one than this is then judged by its size alone. */
const MAX_RECHECKED_BYTES = 256 * 1024 * 1024
/** Loose objects are too many to look at for every snapshot, so a run looks at them this often. */
const LOOSE_TRUSTED_MS = 60_000
const BLOCK_BYTES = 4 * 1024 * 1024
const PACK_FILES = ['.pack', '.idx']

/** How a pack looked when it was last known to be whole, or known not to be. */
interface Seal {
  size: number
  time: number
  isDamaged: boolean
}

function endsInItsChecksum(file: string): boolean {
  const end = (statOf(file)?.size ?? 0) - ID_BYTES
  const hash = createHash('sha1')
  for (let at = 0; at < end; at += BLOCK_BYTES) hash.update(readRange(file, at, Math.min(BLOCK_BYTES, end - at)))
  return end > 0 && hash.digest().equals(readRange(file, end, ID_BYTES))
}

/** False where no link can be made, as across disks. The content is then copied instead. */
function link(from: string, to: string): boolean {
  try {
    fs.linkSync(from, to)
    return true
  } catch (error) {
    return errorCode(error) === 'EEXIST'
  }
}

/**
 * Hard links to a repository's object files. Git never changes such a file, so a link keeps its bytes at no cost, even
 * after `git gc` or without `.git`. Callers hold the store's lock.
 */
export class GitObjects {
  private seals = new Map<string, Seal>()
  private readonly readers = new Map<string, GitPack>()
  /** The readers of the packs that are not damaged. */
  private trusted: GitPack[] | undefined
  /** A loose object that was written after this time is read before it is trusted. */
  private linkedAt = 0
  private looseCheckedAt = performance.now()

  /** `onLoss` is called whenever an object that was here may be gone. */
  constructor(
    private readonly folder: string,
    private readonly onLoss: () => void,
  ) {}

  /** The size of the packs that git has dropped, and that now take space for our sake alone. */
  get bytes(): number {
    return [...this.seals].reduce((sum, [pack, {size}]) => sum + (this.isOursAlone(`${pack}.pack`) ? size : 0), 0)
  }

  load(): void {
    const file = this.fileOf('seals.json')
    const stats = statOf(file)
    const stored = stats && tryParseJson(fs.readFileSync(file, 'utf8'))
    const sealed = (isJsonObject(stored) ? stored : {}) as Partial<Record<string, Seal>>
    const seals = new Map(this.packsIn(this.folder).map((pack) => [pack, this.checked(pack, sealed[pack])]))
    const hasLost = [...this.seals].some(([pack, {isDamaged}]) => seals.get(pack)?.isDamaged !== isDamaged)
    this.seals = seals
    this.trusted = undefined
    const linked = this.fileOf('loose/linked')
    this.linkedAt = statOf(linked) ? Number(fs.readFileSync(linked, 'utf8')) : 0
    const isDue = this.linkedAt !== 0 && performance.now() - this.looseCheckedAt > LOOSE_TRUSTED_MS
    if ([...seals].some(([pack, seal]) => seal !== sealed[pack])) this.saveSeals()
    if (!hasLost && !isDue) return
    this.looseCheckedAt = performance.now()
    this.readers.clear()
    this.onLoss()
  }

  /** Links the packs of the repository whose `objects` folder this is. */
  linkPacks(objects: string): void {
    const fresh = this.packsIn(`${objects}/pack`).filter((pack) => !this.seals.has(pack))
    if (fresh.length === 0) return
    makePrivateFolder(this.folder)
    for (const pack of fresh)
      if (PACK_FILES.every((end) => link(`${objects}/pack/${pack}${end}`, this.fileOf(pack + end))))
        this.seals.set(pack, {...this.looksOf(pack), isDamaged: false})
    this.saveSeals()
  }

  /** Links those of `ids` that are in no pack, and returns the ones that are here now. A fresh clone has none. */
  linkLoose(objects: string, ids: readonly string[]): string[] {
    const prefixes = new Set(listFolder(objects).flatMap(({name}) => (name.length === 2 ? name : [])))
    const loose = prefixes.size > 0 ? ids.filter((id) => prefixes.has(id.slice(0, 2)) && !this.isPacked(id)) : []
    if (loose.length === 0) return []
    const isFirst = !statOf(this.fileOf('loose'))
    makePrivateFolder(this.fileOf('loose'))
    const linked = loose.filter((id) => {
      if (!isFirst && this.has(id)) return true
      const file = this.fileOf(`loose/${id}`)
      return link(`${objects}/${id.slice(0, 2)}/${id.slice(2)}`, file) && (isFirst || this.has(id))
    })
    if (isFirst) {
      this.linkedAt = fs.statSync(this.fileOf('loose')).mtimeMs
      fs.writeFileSync(this.fileOf('loose/linked'), String(this.linkedAt), {mode: 0o600})
    }
    return linked
  }

  has(id: string): boolean {
    if (this.isPacked(id)) return true
    if (!isId(id)) return false
    const loose = statOf(this.fileOf(`loose/${id}`))
    return (loose !== undefined && loose.size > 0 && loose.mtimeMs < this.linkedAt) || this.read(id) !== undefined
  }

  /** Checked against the id. After a failure, nothing in that file is trusted unread. */
  read(id: string): Buffer | undefined {
    const intact = (read: () => Buffer): Buffer | undefined => {
      try {
        const bytes = read()
        return contentId(bytes) === id ? bytes : undefined
      } catch {
        return undefined
      }
    }
    for (const [pack, seal] of this.seals) {
      if (!this.readerOf(pack).has(id)) continue
      const bytes = intact(() => this.readerOf(pack).read(id))
      if (bytes) return bytes
      if (seal.isDamaged) continue
      seal.isDamaged = true
      this.saveSeals()
      this.onLoss()
    }
    const file = this.fileOf(`loose/${id}`)
    if (!statOf(file)) return undefined
    const bytes = intact(() => readLooseObject(file))
    if (bytes) return bytes
    fs.rmSync(file)
    this.onLoss()
    return undefined
  }

  /**
   * Drops the links that `ids` do not need, and those that git itself has dropped. What only the latter hold is first
   * handed to `rescue`.
   */
  keepOnly(ids: readonly string[], rescue: (ids: string[]) => void): void {
    const shared = [...this.seals.keys()].filter(
      (pack) => !this.seals.get(pack)?.isDamaged && !this.isOursAlone(`${pack}.pack`),
    )
    const needed = new Set(['seals.json', 'loose', 'loose/linked'])
    const orphans = ids.filter((id) => {
      const pack = shared.find((name) => this.readerOf(name).has(id))
      if (pack) for (const end of PACK_FILES) needed.add(pack + end)
      else if (this.isOursAlone(`loose/${id}`) === false) needed.add(`loose/${id}`)
      else return true
      return false
    })
    rescue(orphans)
    const loose = listFolder(this.fileOf('loose')).flatMap(({name}) => (isId(name) ? `loose/${name}` : []))
    const names = [...listFolder(this.folder).map(({name}) => name), ...loose]
    for (const name of names) if (!needed.has(name)) fs.rmSync(this.fileOf(name), {force: true})
    // A folder keeps the size that it once had.
    if (!loose.some((name) => needed.has(name))) fs.rmSync(this.fileOf('loose'), {force: true, recursive: true})
    this.load()
  }

  private isPacked(id: string): boolean {
    this.trusted ??= [...this.seals].flatMap(([pack, {isDamaged}]) => (isDamaged ? [] : this.readerOf(pack)))
    return this.trusted.some((pack) => pack.has(id))
  }

  private checked(pack: string, seal: Seal | undefined): Seal {
    const looks = this.looksOf(pack)
    if (seal?.size === looks.size && seal.time === looks.time) return seal
    if (seal?.size === looks.size && looks.size > MAX_RECHECKED_BYTES) return {...seal, ...looks}
    return {...looks, isDamaged: !PACK_FILES.every((end) => endsInItsChecksum(this.fileOf(pack + end)))}
  }

  private looksOf(pack: string): Pick<Seal, 'size' | 'time'> {
    const [data, index] = PACK_FILES.map((end) => fs.statSync(this.fileOf(pack + end))) as [fs.Stats, fs.Stats]
    return {size: data.size + index.size, time: Math.max(data.mtimeMs, index.mtimeMs)}
  }

  private packsIn(folder: string): string[] {
    const names = new Set(listFolder(folder).flatMap((entry) => (entry.isFile() ? entry.name : [])))
    const stems = [...names].flatMap((name) => (name.endsWith('.idx') ? name.slice(0, -'.idx'.length) : []))
    return stems.filter((stem) => names.has(`${stem}.pack`))
  }

  private readerOf(pack: string): GitPack {
    if (!this.readers.has(pack)) this.readers.set(pack, new GitPack(this.fileOf(pack)))
    return this.readers.get(pack) as GitPack
  }

  /** Undefined if there is no such file. */
  private isOursAlone(name: string): boolean | undefined {
    const stats = statOf(this.fileOf(name))
    return stats && stats.nlink === 1
  }

  private saveSeals(): void {
    this.trusted = undefined
    writeAtomically(this.fileOf('seals.json'), JSON.stringify(Object.fromEntries(this.seals)))
  }

  private fileOf(name: string): string {
    return `${this.folder}/${name}`
  }
}
