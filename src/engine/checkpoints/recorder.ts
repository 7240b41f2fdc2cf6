import fs from 'node:fs'
import type {Project} from '../../config/project.js'
import type {FileDiff, GuardedCall, TurnMark, UndoReport} from '../../core/checkpoints.js'
import {oneLine} from '../../core/text.js'
import {type Effect, mayWrite} from '../../core/tool.js'
import {ownPlaceOf, resolveLinks} from '../../platform/files.js'
import {arrivalsAmong} from './arrivals.js'
import {type GitState, isEqual, positionOf, type Repository} from './git-state.js'
import {repositoryOf} from './git-undo.js'
import {touchesFile} from './nodes.js'
import {pruneIfDue} from './prune.js'
import {pathsChangedBy, planRestore} from './restore.js'
import type {Snapshot} from './snapshot.js'
import {Store} from './store.js'
import {undoCalls} from './undo.js'
import {TooManyPaths} from './walk.js'
import {reasonLines, section, shownPath, withShownPaths} from './wording.js'

/**
 * A file tool's snapshot reuses the last walk for FRESH_MS, or for FRESH_PER_WALK_MS times the walk's duration if
 * that is longer.
 */
const FRESH_MS = 2000
const FRESH_PER_WALK_MS = 20
/** A run that is over does not wait long for the store, only to log its diff. */
const DIFF_WAIT_MS = 2000

/** A call between its two snapshots. */
export interface OpenCall {
  id: string
  before: Snapshot
  files: string[]
  /** It may write files that its effects do not name. */
  mayWriteAnywhere: boolean
  git: GitState | undefined
}

/** Deleting a folder changes files that the call does not name, as a command does. */
function namesItsFile(effect: Effect): effect is Extract<Effect, {kind: 'write' | 'delete'}> {
  if (effect.kind !== 'delete') return effect.kind === 'write'
  return !(fs.existsSync(effect.path) && fs.lstatSync(effect.path).isDirectory())
}

/** A link and the file that it leads to both count, since either may be what changes. */
function filesNamedBy(effects: readonly Effect[]): string[] {
  const paths = effects.filter(namesItsFile).map(({path}) => path)
  return [...new Set(paths.flatMap((file) => [ownPlaceOf(file), resolveLinks(file)]))]
}

/** Takes the snapshots of one run. */
export class Recorder {
  private readonly store: Store
  private readonly repository: Repository | undefined
  private readonly ownCalls = new Set<string>()
  /** Files that file tools named. Later walks of this run capture them even where they are ignored. */
  private readonly named = new Set<string>()
  private readonly reportedUncovered = new Set<string>()
  private lastWalk: {until: number; generation: number; scope: unknown; turn: TurnMark | undefined} | undefined
  private tooManyPaths: TooManyPaths | undefined
  private turn: TurnMark | undefined

  constructor(private readonly project: Project) {
    this.store = new Store(project)
    this.repository = repositoryOf(this.store)
  }

  before(call: GuardedCall, turn: TurnMark | undefined, mustWalk: boolean): Promise<OpenCall> {
    const {store} = this
    const files = filesNamedBy(call.effects)
    const mayWriteAnywhere = mayWrite(call.effects.filter((effect) => !namesItsFile(effect)))
    return store.locked(async () => {
      const isFirst = this.ownCalls.size === 0
      if (isFirst) pruneIfDue(store)
      this.turn = turn
      for (const file of files) this.named.add(file)
      const isWide = mustWalk || mayWriteAnywhere
      const reading = isWide ? this.gitState() : undefined
      const canSkipWalk = !isWide && this.isLastWalkFresh()
      const before = canSkipWalk ? await store.scanner.refresh(files, store.latest) : await this.walk()
      const about = {session: turn?.sessionId, turn: call.byUser ? undefined : turn?.entryId}
      const git = await reading
      const scene = {
        git: git ? positionOf(git) : await this.repository?.position(),
        pid: isWide ? process.pid : undefined,
      }
      const {id} = store.record(before, {kind: 'call', label: oneLine(call.label), files, ...about, ...scene})
      this.ownCalls.add(id)
      this.reportUncovered(before, isFirst ? undefined : files, call.warn)
      return {id, before, files, mayWriteAnywhere, git}
    }, call.signal)
  }

  /**
   * Notes what a call changed. For a file tool only the files that it named count, even if others changed meanwhile.
   */
  after({id, before, files, mayWriteAnywhere, git}: OpenCall, signal?: AbortSignal): Promise<void> {
    const {store} = this
    return store.locked(async () => {
      const kept = store.journal.checkpoints.findLast((checkpoint) => checkpoint.id === id)
      if (!kept) return
      if (store.latest.tops !== before.tops) this.lastWalk = undefined
      const reading = git && mayWriteAnywhere ? this.gitState() : undefined
      const after = mayWriteAnywhere ? await this.walk(before) : await store.scanner.refresh(files, before)
      const arrived = mayWriteAnywhere ? arrivalsAmong(before.changesTo(after), kept.time) : []
      const gitAfter = await reading
      store.journal.noteAfter(id, store.save(after), {
        arrived: arrived.length > 0 ? arrived : undefined,
        gitChange: git && gitAfter && !isEqual(git, gitAfter) ? {before: git, after: gitAfter} : undefined,
      })
    }, signal)
  }

  close(): void {
    this.store.close()
  }

  /** A snapshot that failed may have left a change unseen. */
  forgetLastWalk(): void {
    this.lastWalk = undefined
  }

  summary(turn: TurnMark | undefined, signal?: AbortSignal): Promise<{checkpoint: string; changedFiles: string[]}> {
    const {store} = this
    return store.locked(async () => {
      const [first] = this.ownCalls
      if (first === undefined) return {checkpoint: await this.recordUntouched(turn), changedFiles: []}
      const {changes, blocked} = await planRestore(store, store.journal.find(first))
      const changed = [...changes.filter(touchesFile), ...blocked].map((change) => change.path)
      return {checkpoint: first, changedFiles: changed.map((file) => shownPath(file, this.project.workspace)).sort()}
    }, signal)
  }

  async diff(ids: ReadonlySet<string>, mayRead: (path: string) => boolean): Promise<FileDiff[]> {
    const {diffOfCalls} = await import('./run-diff.js')
    return this.store.locked(() => diffOfCalls(this.store, ids, mayRead), AbortSignal.timeout(DIFF_WAIT_MS))
  }

  async undo(): Promise<UndoReport> {
    const request = {label: 'before rolling back a run', isRollback: true}
    const undone = await undoCalls(this.store, ({id}) => this.ownCalls.has(id), request)
    this.forgetLastWalk()
    const {workspace} = this.project
    const shown = (file: string): string => shownPath(file, workspace)
    return {
      restored: pathsChangedBy(undone).map(shown),
      skipped: [...undone.skipped, ...undone.failures.map((failure) => failure.path)].map(shown),
      unnamed: undone.unnamed.map(shown),
      left: withShownPaths([...undone.failures, ...undone.left], workspace),
      git: undone.git,
      checkpoint: undone.safety ?? null,
    }
  }

  /** Undefined outside a repository, and where git is missing or refuses to work in it. */
  private async gitState(): Promise<GitState | undefined> {
    return this.repository?.state().catch(() => undefined)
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
  private isLastWalkFresh(): boolean {
    const {lastWalk, turn} = this
    if (lastWalk?.generation !== this.store.journal.generation) return false
    return lastWalk.turn === turn && lastWalk.scope === this.project.workspace && Date.now() < lastWalk.until
  }

  private async walk(reference?: Snapshot): Promise<Snapshot> {
    const {store, turn} = this
    if (this.tooManyPaths) throw this.tooManyPaths
    const started = Date.now()
    const scope = {folders: store.folders, files: [...this.named]}
    try {
      const snapshot = await (reference
        ? store.scanner.scanAgainst(reference, store.latest, scope)
        : store.scan(scope.files))
      const freshMs = Math.max(FRESH_MS, Math.min(Date.now() - started, 500) * FRESH_PER_WALK_MS)
      this.lastWalk = {
        until: Date.now() + freshMs,
        generation: store.journal.generation,
        scope: this.project.workspace,
        turn,
      }
      return snapshot
    } catch (error) {
      if (error instanceof TooManyPaths) this.tooManyPaths = error
      throw error
    }
  }

  /**
   * Warns once for each path that is not captured. The first call checks all paths; later calls check the files that
   * they name.
   */
  private reportUncovered(snapshot: Snapshot, files: string[] | undefined, warn: (text: string) => void): void {
    const gapAt = (file: string): {path: string; why: string}[] => {
      const node = snapshot.at(file)
      return node.kind === 'gap' ? [{path: file, why: node.why}] : []
    }
    const unreported = (files?.flatMap(gapAt) ?? snapshot.uncovered()).filter(
      (item) => !this.reportedUncovered.has(item.path),
    )
    for (const item of unreported) this.reportedUncovered.add(item.path)
    const lines = reasonLines(withShownPaths(unreported, this.project.workspace))
    if (lines.length > 0) warn(section('Not covered by checkpoints:', lines, 5).join('\n'))
  }
}
