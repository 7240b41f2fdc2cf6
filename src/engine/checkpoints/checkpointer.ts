import fs from 'node:fs'
import type {Project} from '../../config/project.js'
import type {Checkpointer, GuardedCall, TurnMark, UndoReport} from '../../core/checkpoints.js'
import {errorCode, messageOf, UsageError} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import type {CheckpointOptions} from '../../core/run-options.js'
import {ancestorsOf} from '../../platform/paths.js'
import {HOOKS} from '../hooks/settings.js'
import {isOffLimits, MAX_FILE_BYTES} from './limits.js'
import type {OpenCall, Recorder} from './recorder.js'

const NO_SUMMARY = {checkpoint: null, changedFiles: null}

const OFF: Checkpointer = {
  enabled: false,
  startTurn: () => {},
  guard: (_call, run) => run(),
  afterHooks: async () => {},
  canRestore: () => false,
  summary: async () => NO_SUMMARY,
  watch: () => async () => null,
  undoRun: async () => ({restored: [], skipped: [], unnamed: [], left: [], git: [], checkpoint: null}),
  close: async () => {},
}

/** Decides what a failed snapshot means for the run. The recorder is loaded at the first call that may write. */
class RunCheckpointer implements Checkpointer {
  readonly enabled = true
  private loading: Promise<Recorder> | undefined
  private turn: TurnMark | undefined
  private lastCall: {open: OpenCall; call: GuardedCall} | undefined
  /** The checkpoint of each call that could write; undefined where none could be taken. */
  private readonly callIds: (string | undefined)[] = []
  private lastFailure: string | undefined
  /** Unknown until the first call. */
  private hasBaseline: boolean | undefined

  constructor(
    private readonly project: Project,
    private readonly isRequired: boolean,
  ) {}

  startTurn(turn: TurnMark): void {
    this.turn = turn
    this.lastCall = undefined
  }

  async guard<Result>(call: GuardedCall, run: () => Promise<Result>): Promise<Result> {
    const recorder = await this.recorder()
    const open = await recorder.before(call, this.turn, this.hasHooks).catch((error: unknown) => {
      if (call.signal?.aborted) {
        call.warn(messageOf(error))
        throw call.signal.reason
      }
      if (this.isRequired)
        throw new Halt('error', `The call was not run, because no checkpoint could be taken first: ${messageOf(error)}`)
      return this.warn(recorder, call, 'No checkpoint could be taken, so this call cannot be undone', error)
    })
    this.hasBaseline ??= open !== undefined
    this.callIds.push(open?.id)
    if (open) this.lastFailure = undefined
    try {
      return await run()
    } finally {
      this.lastCall = open && {open, call}
      if (open) await this.noteChanges(open, call)
    }
  }

  async afterHooks(hasHookRun: boolean): Promise<void> {
    const last = this.lastCall
    this.lastCall = undefined
    if (!last) return
    if (this.hasHooks) await this.noteChanges({...last.open, mayWriteAnywhere: true}, last.call)
    // A plugin's, a skill's or a program's hook had no walk before it, so a file tool's own files are all that count.
    else if (hasHookRun) await this.noteChanges(last.open, last.call)
  }

  canRestore(file: string): boolean {
    const {ccHome} = this.project.host.places
    if (this.lastFailure !== undefined || isOffLimits(file, ccHome)) return false
    try {
      const stats = fs.lstatSync(file)
      if (stats.isFile()) fs.accessSync(file, fs.constants.R_OK)
      fs.accessSync(ancestorsOf(`${ccHome}/checkpoints`).find(fs.existsSync) ?? ccHome, fs.constants.W_OK)
      return stats.isSymbolicLink() || (stats.isFile() && stats.size <= MAX_FILE_BYTES)
    } catch {
      return false
    }
  }

  async summary(signal?: AbortSignal): ReturnType<Checkpointer['summary']> {
    if (this.hasBaseline === false) return NO_SUMMARY
    return (await this.recorder()).summary(this.turn, signal).catch(() => NO_SUMMARY)
  }

  watch(): ReturnType<Checkpointer['watch']> {
    const start = this.callIds.length
    return async (mayRead) => {
      if (this.callIds.length === start) return []
      const ids = this.callIds.slice(start).flatMap((id) => id ?? [])
      return ids.length > 0 ? (await this.recorder()).diff(new Set(ids), mayRead) : null
    }
  }

  async undoRun(): Promise<UndoReport> {
    return this.hasBaseline === undefined ? OFF.undoRun() : (await this.recorder()).undo()
  }

  async close(): Promise<void> {
    const recorder = await this.loading
    recorder?.close()
  }

  /** Whether the settings hold hooks, which may write any file, before a call or after it. */
  private get hasHooks(): boolean {
    return !this.project.safeMode && this.project.settings.get(HOOKS) !== undefined
  }

  private async noteChanges(open: OpenCall, call: GuardedCall): Promise<void> {
    const recorder = await this.recorder()
    const consequence = `What this call changed could not be noted, so only "cc checkpoint restore ${open.id}" undoes it`
    await recorder.after(open, call.signal).catch((error: unknown) => this.warn(recorder, call, consequence, error))
  }

  private warn(recorder: Recorder, call: GuardedCall, consequence: string, error: unknown): undefined {
    const failure = errorCode(error) ?? messageOf(error)
    recorder.forgetLastWalk()
    if (failure !== this.lastFailure) call.warn(`${consequence}: ${messageOf(error)}`)
    this.lastFailure = failure
  }

  private recorder(): Promise<Recorder> {
    this.loading ??= import('./recorder.js').then(({Recorder}) => new Recorder(this.project))
    return this.loading
  }
}

/** Each project has its own store and its own default, so `/cd` to another one starts afresh. */
function perProject(project: Project, open: () => Checkpointer): Checkpointer {
  const byPlace = new Map<string, Checkpointer>()
  const here = (): Checkpointer => {
    const {gitRoot, cwd} = project.workspace
    const checkpointer = byPlace.get(gitRoot ?? cwd) ?? open()
    byPlace.set(gitRoot ?? cwd, checkpointer)
    return checkpointer
  }
  return {
    get enabled() {
      return here().enabled
    },
    startTurn: (turn) => here().startTurn(turn),
    guard: (call, run) => here().guard(call, run),
    afterHooks: (hasHookRun) => here().afterHooks(hasHookRun),
    canRestore: (file) => here().canRestore(file),
    summary: (signal) => here().summary(signal),
    watch: () => here().watch(),
    undoRun: () => here().undoRun(),
    async close() {
      for (const checkpointer of byPlace.values()) await checkpointer.close()
    },
  }
}

export function createCheckpointer(project: Project, options: CheckpointOptions): Checkpointer {
  const isRequired = options.checkpointRequired === true
  if (isRequired && options.checkpoint === false)
    throw new UsageError('Rolling back needs checkpoints. Leave out --no-checkpoint.')
  const isOn = (): boolean => options.checkpoint ?? (isRequired || project.workspace.gitRoot !== undefined)
  return perProject(project, () => (isOn() ? new RunCheckpointer(project, isRequired) : OFF))
}
