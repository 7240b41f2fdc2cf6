import type {Project} from '../../config/project.js'
import type {GuardedCall, TurnMark, UndoReport} from '../../core/checkpoints.js'
import {oneLine} from '../../core/text.js'
import {type Effect, mayWrite} from '../../core/tool.js'
import {ownPlaceOf, resolveLinks} from '../../platform/files.js'
import {touchesFile} from './nodes.js'
import {pruneIfDue} from './prune.js'
import {planRestore} from './restore.js'
import type {Snapshot} from './snapshot.js'
import {Store} from './store.js'
import {undoCalls} from './undo.js'
import {TooManyPaths} from './walk.js'
import {reasonLines, section, shownPath, withShownPaths} from './wording.js'

/** A walk is trusted this long, or for so many times what it took, before a file tool's snapshot walks again. */
const TRUST_MS = 2000
const TRUST_PER_WALK_MS = 20

/** A call between its two snapshots. */
export interface OpenCall {
  id: string
  before: Snapshot
  files: string[]
  /** It may write files that its effects do not name. */
  isOpenEnded: boolean
}

/** A link and the file that it leads to both count, since either may be what changes. */
function filesNamedBy(effects: readonly Effect[]): string[] {
  const paths = effects.flatMap((effect) => (effect.kind === 'write' || effect.kind === 'delete' ? [effect.path] : []))
  return [...new Set(paths.flatMap((file) => [ownPlaceOf(file), resolveLinks(file)]))]
}

/** Takes the snapshots of one run. */
export class Recorder {
  private readonly store: Store
  private readonly ownCalls = new Set<string>()
  /** Files that file tools named. Later walks of this run capture them even where they are ignored. */
  private readonly named = new Set<string>()
  private readonly toldUncovered = new Set<string>()
  private trust: {until: number; generation: number; scope: unknown; turn: TurnMark | undefined} | undefined
  private hopeless: TooManyPaths | undefined
  private turn: TurnMark | undefined

  constructor(private readonly project: Project) {
    this.store = new Store(project)
  }

  before(call: GuardedCall, turn: TurnMark | undefined, mustWalk: boolean): Promise<OpenCall> {
    const {store} = this
    const files = filesNamedBy(call.effects)
    const isOpenEnded = mayWrite(call.effects.filter(({kind}) => kind !== 'write' && kind !== 'delete'))
    return store.locked(async () => {
      const isFirst = this.ownCalls.size === 0
      if (isFirst) pruneIfDue(store)
      this.turn = turn
      for (const file of files) this.named.add(file)
      const canSkipWalk = !mustWalk && !isOpenEnded && this.isTrusted()
      const before = canSkipWalk ? await store.scanner.refresh(files, store.latest) : await this.walk()
      const about = {session: turn?.sessionId, turn: call.byUser ? undefined : turn?.entryId}
      const {id} = store.record(before, {kind: 'call', label: oneLine(call.label), files, ...about})
      this.ownCalls.add(id)
      this.tellUncovered(before, isFirst ? undefined : files, call.warn)
      return {id, before, files, isOpenEnded}
    })
  }

  /** Notes what a call changed. A file tool is credited with its own files only, whoever else wrote meanwhile. */
  after({id, before, files, isOpenEnded}: OpenCall): Promise<void> {
    const {store} = this
    return store.locked(async () => {
      const isKept = store.journal.checkpoints.findLast((checkpoint) => checkpoint.id === id)
      if (!isKept) return
      if (store.latest.tops !== before.tops) this.trust = undefined
      const after = isOpenEnded ? await this.walk(before) : await store.scanner.refresh(files, before)
      store.journal.noteAfter(id, store.save(after))
    })
  }

  /** A snapshot that failed may have left a change unseen. */
  distrust(): void {
    this.trust = undefined
  }

  summary(turn: TurnMark | undefined): Promise<{checkpoint: string; changedFiles: string[]}> {
    const {store} = this
    return store.locked(async () => {
      const [first] = this.ownCalls
      if (first === undefined) return {checkpoint: await this.recordUntouched(turn), changedFiles: []}
      const {changes, blocked} = await planRestore(store, store.journal.find(first))
      const changed = [...changes.filter(touchesFile), ...blocked].map((change) => change.path)
      return {checkpoint: first, changedFiles: changed.map((file) => shownPath(file, this.project.workspace)).sort()}
    })
  }

  async undo(): Promise<UndoReport> {
    const undone = await undoCalls(this.store, ({id}) => this.ownCalls.has(id), 'before rolling back a run')
    this.distrust()
    const shown = (file: string): string => shownPath(file, this.project.workspace)
    return {
      restored: undone.changes.filter(touchesFile).map((change) => shown(change.path)),
      skipped: [...undone.skipped, ...undone.failures.map((failure) => failure.path)].map(shown),
    }
  }

  /** For a run that wrote nothing, the present is the state before it. */
  private async recordUntouched(turn: TurnMark | undefined): Promise<string> {
    const {store} = this
    pruneIfDue(store)
    const snapshot = await this.walk()
    const last = store.journal.checkpoints.at(-1)
    if (last?.kind === 'run' && last.snapshot === store.save(snapshot)) return last.id
    return store.record(snapshot, {kind: 'run', label: oneLine(turn?.prompt ?? 'a run'), session: turn?.sessionId}).id
  }

  /** Whether the last snapshot is ours, of this turn and these roots, and recent. */
  private isTrusted(): boolean {
    const {trust, turn} = this
    if (trust?.generation !== this.store.journal.generation) return false
    return trust.turn === turn && trust.scope === this.project.workspace && Date.now() < trust.until
  }

  private async walk(reference?: Snapshot): Promise<Snapshot> {
    const {store, turn} = this
    if (this.hopeless) throw this.hopeless
    const started = Date.now()
    const scope = {folders: store.folders, files: [...this.named]}
    try {
      const snapshot = await (reference
        ? store.scanner.scanAgainst(reference, store.latest, scope)
        : store.scan(scope.files))
      const trustedMs = Math.max(TRUST_MS, Math.min(Date.now() - started, 500) * TRUST_PER_WALK_MS)
      this.trust = {
        until: Date.now() + trustedMs,
        generation: store.journal.generation,
        scope: this.project.workspace,
        turn,
      }
      return snapshot
    } catch (error) {
      if (error instanceof TooManyPaths) this.hopeless = error
      throw error
    }
  }

  /** Says once what is not covered: everything at first, and later only what a call names. */
  private tellUncovered(snapshot: Snapshot, files: string[] | undefined, warn: (text: string) => void): void {
    const gapAt = (file: string): {path: string; why: string}[] => {
      const node = snapshot.at(file)
      return node.kind === 'gap' ? [{path: file, why: node.why}] : []
    }
    const news = (files?.flatMap(gapAt) ?? snapshot.uncovered()).filter((item) => !this.toldUncovered.has(item.path))
    for (const item of news) this.toldUncovered.add(item.path)
    const lines = reasonLines(withShownPaths(news, this.project.workspace))
    if (lines.length > 0) warn(section('Not covered by checkpoints:', lines, 5).join('\n'))
  }
}
