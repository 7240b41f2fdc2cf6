import {messageOf} from '../../core/errors.js'
import type {Channel, Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {Conversation} from '../../engine/conversation.js'
import {RunRecorder} from '../../engine/sessions/index.js'
import {assessGoal} from '../goals/index.js'
import {Attempt} from './attempt.js'
import {baselineOf, listed} from './baseline.js'
import type {Conditions} from './conditions.js'
import {type RunResult, Tally} from './result.js'

/** Reads the line. It gives a prompt, or the outcome of a slash command that has done the work itself. */
type Work = (channel: Channel) => Promise<PromptInput | Outcome>

/** One unattended piece of work, from its prompt to a result that can be trusted. */
class Job {
  private readonly tally = new Tally()
  private readonly recorder: RunRecorder
  private readonly channel: Channel
  private readonly extras: Partial<RunResult> = {}

  constructor(
    private readonly conversation: Conversation,
    private readonly conditions: Conditions,
    outer: Channel,
  ) {
    this.recorder = new RunRecorder(conversation)
    this.channel = {
      ...outer,
      emit: (event) => {
        this.tally.add(event)
        this.recorder.add(event)
        outer.emit(event)
      },
    }
  }

  async run(work: Work): Promise<RunResult> {
    const {conversation, conditions, channel} = this
    conversation.admit({command: conditions.verify?.command})
    const rollback = conditions.rollbackOnFailure
      ? await (await import('./rollback.js')).prepareRollback(conversation)
      : undefined
    const outcome = await this.attempts(work)
    if (outcome.data !== undefined) this.extras.structured_output ??= outcome.data
    if (outcome.ending !== 'success') this.extras.rollback = await rollback?.(channel)
    if (this.extras.rollback && !this.extras.rollback.error) this.recorder.noteRollback()
    if (conditions.assessGoal && !this.extras.rollback && !channel.signal.aborted) await this.assessGoal()
    if (conditions.reportChanges) await this.reportChanges()
    this.recorder.finish(outcome)
    return {...this.tally.result(outcome, conversation.session.id), ...this.extras}
  }

  /** Gives the work to each model in turn, until one succeeds or the failure is not the model's. */
  private async attempts(work: Work): Promise<Outcome> {
    const {conversation, conditions, channel} = this
    const models = [...(conditions.retryWith ?? [])]
    const retry = models.length > 0 ? await import('./retry.js') : undefined
    await retry?.checkRetryModels(conversation, models)
    const baseline = await baselineOf(conversation, conditions, channel)
    let input: PromptInput | undefined
    const start = async (inner: Channel): Promise<PromptInput | Outcome> => {
      const step = input ?? (await work(inner))
      if (!('ending' in step)) input = step
      return step
    }
    for (;;) {
      const goBack = models.length > 0 ? await retry?.prepareRetry(conversation) : undefined
      const attempt = new Attempt(conversation, conditions, baseline, channel)
      const outcome = await attempt.run(start)
      const model = attempt.model ?? conversation.models.choice.model
      await this.recorder.endAttempt({model, checks: attempt.checks})
      const {subtype, total_cost_usd} = attempt.tally.result(outcome, null)
      if (retry) this.extras.attempts = [...(this.extras.attempts ?? []), {model, subtype, total_cost_usd}]
      if (goBack && !input && outcome.ending !== 'success')
        channel.emit({type: 'warning', text: '--retry-with repeats a prompt, so it does not apply to this command.'})
      const lesson = input && (await goBack?.(model, outcome, channel))
      if (!input || lesson === undefined) {
        Object.assign(this.extras, attempt.extras)
        return outcome
      }
      this.recorder.noteRollback()
      const unrestored = baseline.protectedFiles?.changed() ?? []
      if (unrestored.length > 0) {
        Object.assign(this.extras, attempt.extras)
        const why = `The attempt was undone, but these protected files could not be put back: ${listed(unrestored)}. ${models[0]} would fail on them too, so it was not started. Restore them, then run again.`
        return {...outcome, failure: `${outcome.failure ?? ''}\n${why}`.trim()}
      }
      input = {...input, model: models.shift(), reminders: [...(input.reminders ?? []), lesson]}
      channel.emit({type: 'notice', text: `${model} ended in ${subtype}. Starting afresh with ${input.model}.`})
    }
  }

  /** The work stands whether or not it can be rated. */
  private async assessGoal(): Promise<void> {
    try {
      const {id, progress} = await assessGoal(this.conversation, this.channel)
      this.extras.goal = {id, progress}
      this.channel.emit({type: 'notice', text: `The model puts ${id} at ${progress}%.`})
    } catch (error) {
      this.channel.emit({type: 'warning', text: `The goal was not assessed: ${messageOf(error)}`})
    }
  }

  private async reportChanges(): Promise<void> {
    try {
      const {checkpoint, changedFiles} = await this.conversation.checkpoints.summary(this.channel.signal)
      Object.assign(this.extras, {checkpoint, changed_files: changedFiles})
    } catch (error) {
      this.channel.emit({type: 'warning', text: `The changed files could not be listed: ${messageOf(error)}`})
    }
  }
}

/** A failure is a result; only wrong usage rejects. */
export function runJob(
  conversation: Conversation,
  work: Work,
  conditions: Conditions,
  channel: Channel,
): Promise<RunResult> {
  return new Job(conversation, conditions, channel).run(work)
}
