import type {Checkpointer} from '../../core/checkpoints.js'
import {messageOf} from '../../core/errors.js'
import {type AgentEvent, type Outcome, SUBTYPES} from '../../core/events.js'
import {type AttemptRecord, OUTCOME, type RunRecord} from '../../core/run-record.js'
import {clip, clipMiddle} from '../../core/text.js'
import type {Session} from './session.js'

const MAX_TEXT_LENGTH = 30_000
const MAX_NOTES = 30
const MAX_NOTE_LENGTH = 2000

export interface RecorderParts {
  readonly session: Session
  readonly checkpoints: Checkpointer
  mayRead(path: string): boolean
  warn(text: string): void
}

/** Gathers what one run did, and logs it with the outcome. */
export class RunRecorder {
  private readonly startedAt = Date.now()
  private readonly session: Session
  private readonly entriesBefore: number
  private readonly attempts: AttemptRecord[] = []
  private readonly notes: string[] = []
  private diffSoFar: ReturnType<Checkpointer['watch']>

  constructor(private readonly parts: RecorderParts) {
    this.session = parts.session
    this.entriesBefore = parts.session.entries.length
    this.diffSoFar = parts.checkpoints.watch()
  }

  add(event: AgentEvent): void {
    if ((event.type === 'notice' || event.type === 'warning') && !event.subAgent)
      this.notes.push(clip(event.text, MAX_NOTE_LENGTH))
  }

  /** Comes before any rollback. The next attempt begins here. */
  async endAttempt({model, checks = []}: Partial<Pick<AttemptRecord, 'model' | 'checks'>> = {}): Promise<void> {
    const {parts} = this
    const diff = await this.diffSoFar((path) => parts.mayRead(path)).catch(() => null)
    const clipped = checks.map((check) => ({...check, output: clipMiddle(check.output, MAX_TEXT_LENGTH)}))
    this.attempts.push({model, checks: clipped, diff, rolledBack: false})
    this.diffSoFar = parts.checkpoints.watch()
  }

  noteRollback(): void {
    const last = this.attempts.at(-1)
    if (last) last.rolledBack = true
  }

  /** A command that added nothing, such as /cost, neither starts a log nor hides how the run before it ended. */
  finish({ending, text, failure}: Outcome): void {
    const {session} = this.parts
    const before = session === this.session ? this.entriesBefore : session.entries.length
    const hasWorked = session.entries.slice(before).some(({type}) => type === 'message' || type === 'usage')
    if (!hasWorked && (ending === 'success' || session.entries.length <= 1)) return
    const record: RunRecord = {
      subtype: SUBTYPES[ending],
      result: clipMiddle(failure ?? text, MAX_TEXT_LENGTH),
      durationMs: Date.now() - this.startedAt,
      attempts: this.attempts,
      notes: this.notes.slice(-MAX_NOTES),
    }
    try {
      session.state.set(OUTCOME, record)
    } catch (error) {
      if (messageOf(error) !== failure) this.parts.warn(`The outcome was not logged. ${messageOf(error)}`)
    }
  }
}
