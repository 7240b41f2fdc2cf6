import {messageOf, UsageError} from '../../core/errors.js'
import type {Channel, Outcome} from '../../core/events.js'
import {failedOutcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {plural} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {assessGoal} from '../goals/index.js'
import type {OutputSchema} from './output-schema.js'
import {type RunResult, Tally} from './result.js'

const SCHEMA_TRIES = 3

/** What a job must achieve beyond the model saying that it is done. */
export interface Conditions {
  schema?: OutputSchema
  verify?: {command: string; attempts: number}
  rollbackOnFailure?: boolean
  failOnDenial?: boolean
  assessGoal?: boolean
  /** Fills in `checkpoint` and `changed_files`, which costs a snapshot. */
  reportChanges?: boolean
}

/** A prompt, or a step such as a slash command that ends in a prompt or has done the work itself. */
export type Work = PromptInput | ((channel: Channel) => Promise<PromptInput | Outcome>)

/** One unattended piece of work, from its prompt to a result that can be trusted. */
class Job {
  private readonly tally = new Tally()
  private readonly channel: Channel
  private readonly extras: Partial<RunResult> = {}
  private turn: Pick<PromptInput, 'model' | 'preApproved' | 'ceiling'> = {}
  private verifiedAtCall: number | undefined

  constructor(
    private readonly conversation: Conversation,
    private readonly conditions: Conditions,
    outer: Channel,
  ) {
    this.channel = {
      ...outer,
      emit: (event) => {
        this.tally.add(event)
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
    const outcome = await this.attempt(work).catch((error: unknown) => {
      if (error instanceof UsageError && !channel.signal.aborted) throw error
      return failedOutcome(error, channel.signal)
    })
    if (outcome.ending !== 'success') this.extras.rollback = await rollback?.(channel)
    if (conditions.assessGoal && !this.extras.rollback && !channel.signal.aborted) await this.assessGoal()
    if (conditions.reportChanges) await this.reportChanges()
    return {...this.tally.result(outcome, conversation.session.id), ...this.extras}
  }

  private async attempt(work: Work): Promise<Outcome> {
    const start = typeof work === 'function' ? await work(this.channel) : work
    let outcome = 'ending' in start ? start : await this.firstPrompt(start)
    for (let misfits = 0; outcome.ending === 'success'; ) {
      const objection = await this.verify()
      if (objection) {
        outcome = objection.final
          ? {...outcome, ending: 'verification', failure: objection.text}
          : await this.goOn(objection.text)
        continue
      }
      const read = this.conditions.schema?.read(outcome.text)
      if (read === undefined || 'value' in read) return this.accept(outcome, read)
      outcome =
        ++misfits < SCHEMA_TRIES
          ? await this.goOn(
              `That reply does not fit the JSON Schema:\n${read.problem}\nReply again with only the corrected JSON.`,
            )
          : {
              ...outcome,
              ending: 'structured_output',
              failure: `The answer does not fit the schema after ${SCHEMA_TRIES} tries:\n${read.problem}`,
            }
    }
    return outcome
  }

  private firstPrompt(input: PromptInput): Promise<Outcome> {
    const {schema, verify} = this.conditions
    const {model, preApproved, ceiling} = input
    this.turn = {model, preApproved, ceiling}
    const reminders = [verify && `When you finish, \`${verify.command}\` is run, and must pass.`, schema?.instruction]
    return this.conversation.prompt(
      {...input, reminders: [...(input.reminders ?? []), ...reminders.flatMap((text) => text ?? [])]},
      this.channel,
    )
  }

  private goOn(text: string): Promise<Outcome> {
    return this.conversation.prompt({...this.turn, text, continuesTurn: true}, this.channel)
  }

  /** Undefined when the work passes. A pass stands until the model calls another tool. */
  private async verify(): Promise<{text: string; final: boolean} | undefined> {
    const {verify} = this.conditions
    if (!verify || this.verifiedAtCall === this.tally.callCount) return undefined
    const {text, isError = false} = await this.conversation.runOwnCommand(verify.command, this.channel)
    this.channel.signal.throwIfAborted()
    const passed = !isError
    const report = `\`${verify.command}\` fails:\n${text}`
    this.channel.emit({type: 'notice', text: `verify: ${verify.command} ${passed ? 'passed' : 'failed'}`})
    const attempts = (this.extras.verification?.attempts ?? 0) + 1
    this.extras.verification = {command: verify.command, passed, attempts}
    if (passed) this.verifiedAtCall = this.tally.callCount
    if (passed) return undefined
    return attempts >= verify.attempts
      ? {final: true, text: `Verification failed after ${plural(attempts, 'attempt')}. ${report}`}
      : {
          final: false,
          text: `The work is not done: ${report}\nFix the cause without weakening the check, then finish again.`,
        }
  }

  private accept(outcome: Outcome, read: {value: unknown; json: string} | undefined): Outcome {
    const {denials} = this.tally
    if (this.conditions.failOnDenial && denials.length > 0) {
      const failure = `${plural(denials.length, 'tool call')} denied, and --fail-on-denial is set. Allow what is needed; "cc permissions suggest" lists the rules.`
      return {...outcome, ending: 'permission_denied', failure}
    }
    if (!read) return outcome
    this.extras.structured_output = read.value
    return {...outcome, text: read.json}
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
      const {checkpoint, changedFiles} = await this.conversation.checkpoints.summary()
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
