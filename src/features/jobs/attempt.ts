import {UsageError} from '../../core/errors.js'
import {type Channel, failedOutcome, type Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {Check} from '../../core/run-record.js'
import {plural} from '../../core/text.js'
import {MAX_NUDGES} from '../../engine/agent/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {shellsOf} from '../shell/index.js'
import {type Baseline, listed} from './baseline.js'
import {type Conditions, DEFAULT_VERIFY_ATTEMPTS} from './conditions.js'
import {runningCommands, UncheckedEdits} from './loose-ends.js'
import {type RunResult, Tally, type Verification} from './result.js'

const SCHEMA_TRIES = 3
const ANSWER_AGAIN = 'Then give your whole final answer again.'

/** Text goes back to the model; an outcome ends the attempt. */
type Objection = string | Required<Pick<Outcome, 'ending' | 'failure'>> | undefined

/** One model's try at a job: its prompt, and each objection that sends it back to work. */
export class Attempt {
  readonly tally = new Tally()
  readonly extras: Pick<Partial<RunResult>, 'verification' | 'structured_output'> = {}
  readonly checks: Check[] = []
  /** The model that was asked first. */
  model: string | undefined
  private readonly channel: Channel
  private readonly edits: UncheckedEdits
  private turn: Pick<PromptInput, 'model' | 'preApproved' | 'ceiling'> = {}
  private verifiedAtCall: number | undefined
  private nudges = 0
  private isReminded = false
  private misfits = 0

  constructor(
    private readonly conversation: Conversation,
    private readonly conditions: Conditions,
    private readonly baseline: Baseline,
    outer: Channel,
  ) {
    this.edits = new UncheckedEdits(conversation)
    this.channel = {
      ...outer,
      emit: (event) => {
        if (event.type === 'request' && !event.subAgent) this.model ??= event.model
        this.tally.add(event)
        this.edits.add(event)
        outer.emit(event)
      },
    }
  }

  /** Only wrong usage rejects. */
  async run(start: (channel: Channel) => Promise<PromptInput | Outcome>): Promise<Outcome> {
    const {signal} = this.channel
    const outcome = await this.work(start).catch((error: unknown) => {
      if (error instanceof UsageError && !signal.aborted) throw error
      return failedOutcome(error, signal)
    })
    this.reportChecks(outcome)
    return outcome
  }

  private async work(start: (channel: Channel) => Promise<PromptInput | Outcome>): Promise<Outcome> {
    const first = await start(this.channel)
    let outcome = 'ending' in first ? first : await this.firstPrompt(first)
    while (outcome.ending === 'success') {
      const objection =
        this.background() ?? (await this.reminderToCheck()) ?? (await this.verify()) ?? this.misfit(outcome.text)
      if (objection === undefined) return (await this.lastWrites(outcome)) ?? this.accept(outcome)
      outcome =
        typeof objection === 'string'
          ? await this.conversation.prompt({...this.turn, text: objection, continuesTurn: true}, this.channel)
          : {...outcome, ...objection}
    }
    return outcome
  }

  private firstPrompt(input: PromptInput): Promise<Outcome> {
    const {schema, verify, protect} = this.conditions
    const {model, preApproved, ceiling} = input
    this.turn = {model, preApproved, ceiling}
    const reminders = [
      verify && `When you finish, \`${verify.command}\` is run, and must pass.`,
      protect?.length ? `These files must end as they began, or the run fails: ${listed(protect)}` : undefined,
      schema?.instruction,
    ]
    return this.conversation.prompt(
      {...input, reminders: [...(input.reminders ?? []), ...reminders.flatMap((text) => text ?? [])]},
      this.channel,
    )
  }

  private get isScriptOver(): boolean {
    return this.conversation.models.provider.isScriptOver?.() === true
  }

  /** The background commands that will be killed when this job ends. */
  private doomedCommands(): ReturnType<typeof runningCommands> {
    const {conversation, conditions} = this
    return conversation.options.interactive || conditions.staysOpen ? [] : runningCommands(conversation)
  }

  private background(): Objection {
    const labels = this.doomedCommands().flatMap(({label, isService}) => (isService ? [] : label))
    if (labels.length === 0) return undefined
    if (this.nudges++ >= MAX_NUDGES)
      return {
        ending: 'no_progress',
        failure: `The work is unfinished: the model stopped while ${listed(labels)} still ran, and ${MAX_NUDGES} reminders did not help. Tell it to wait for its commands, or try another model.`,
      }
    if (this.isScriptOver) return undefined
    this.channel.emit({type: 'notice', text: 'The model stopped with a command still running, so it is reminded.'})
    return `Still running: ${listed(labels)}. The run ends with your answer, and that kills it. Wait for its result, or kill it if it is not needed: with check_shell if it has an id, or else with a command. ${ANSWER_AGAIN}`
  }

  /** It is advice, so it never costs a run its success by running into a limit. */
  private async reminderToCheck(): Promise<Objection> {
    const {options, budget} = this.conversation
    const turnsLeft = (options.maxTurns ?? Number.POSITIVE_INFINITY) - this.tally.turnCount
    if (this.isReminded || this.conditions.verify || options.interactive) return undefined
    if (turnsLeft < 2 || budget.isSpent || this.isScriptOver) return undefined
    const command = await this.edits.dueCommand()
    if (command === undefined) return undefined
    this.isReminded = true
    this.channel.emit({type: 'notice', text: 'The model changed code and ran nothing since, so it is reminded.'})
    return `You changed code and have run nothing since. Check it with \`${command}\`, or say why that is not needed. ${ANSWER_AGAIN}`
  }

  /** A pass of the command stands until the model calls another tool. */
  private async verify(): Promise<Objection> {
    const {verify} = this.conditions
    const {protectedFiles} = this.baseline
    if ((!verify && !protectedFiles) || this.verifiedAtCall === this.tally.callCount) return undefined
    const problems: string[] = []
    if (verify) {
      const {text, isError = false} = await this.conversation.runOwnCommand(verify.command, this.channel)
      this.channel.signal.throwIfAborted()
      this.channel.emit({type: 'notice', text: `verify: ${verify.command} ${isError ? 'failed' : 'passed'}`})
      this.checks.push({command: verify.command, passed: !isError, output: text})
      if (isError) problems.push(`\`${verify.command}\` fails:\n${text}`)
    }
    // After the command, since that may write files too.
    const changed = protectedFiles?.changed() ?? []
    if (changed.length > 0)
      problems.unshift(
        `These files must end as they began (--protect), but were changed, added or removed: ${listed(changed)}.`,
      )
    const passed = problems.length === 0
    const attempts = (this.extras.verification?.attempts ?? 0) + 1
    this.extras.verification = {...this.verification(), passed, attempts, protected_changed: changed}
    if (passed) {
      this.verifiedAtCall = this.tally.callCount
      return undefined
    }
    const report = problems.join('\n')
    const isLast =
      attempts >= (verify?.attempts ?? DEFAULT_VERIFY_ATTEMPTS) || (changed.length > 0 && this.isScriptOver)
    return isLast
      ? {ending: 'verification', failure: `Verification failed after ${plural(attempts, 'attempt')}. ${report}`}
      : `The work is not done: ${report}\n${changed.length > 0 ? 'Put those files back exactly. ' : ''}Fix the cause without weakening the check, then finish again.`
  }

  private verification(): Verification {
    const command = this.conditions.verify?.command ?? null
    return this.extras.verification ?? {command, passed: false, attempts: 0, changed_checks: [], protected_changed: []}
  }

  private misfit(text: string): Objection {
    const read = this.conditions.schema?.read(text)
    if (read === undefined || 'value' in read) return undefined
    if (++this.misfits < SCHEMA_TRIES)
      return `That reply does not fit the JSON Schema:\n${read.problem}\nReply again with only the corrected JSON.`
    const failure = `The answer does not fit the schema after ${SCHEMA_TRIES} tries:\n${read.problem}`
    return {ending: 'structured_output', failure}
  }

  /** A server may write as it is killed, so protected files are judged once more after that. */
  private async lastWrites(outcome: Outcome): Promise<Outcome | undefined> {
    const {protectedFiles} = this.baseline
    if (!protectedFiles || !this.warnOfDoomed()) return undefined
    await this.conversation.use(shellsOf).killAll()
    const changed = protectedFiles.changed()
    if (changed.length === 0) return undefined
    this.extras.verification = {...this.verification(), passed: false, protected_changed: changed}
    const failure = `Verification failed. A background command changed protected files as it ended: ${listed(changed)}.`
    return {...outcome, ending: 'verification', failure}
  }

  /** Whether there is any such command. */
  private warnOfDoomed(): boolean {
    const running = this.doomedCommands().map(({label}) => label)
    const text = `What is still running is killed as the run ends: ${listed(running)}.`
    if (running.length > 0) this.channel.emit({type: 'warning', text})
    return running.length > 0
  }

  private accept(outcome: Outcome): Outcome {
    const {denials} = this.tally
    if (this.conditions.failOnDenial && denials.length > 0) {
      const failure = `${plural(denials.length, 'tool call')} denied, and --fail-on-denial is set. Allow what is needed; "cc permissions suggest" lists the rules.`
      return {...outcome, ending: 'permission_denied', failure}
    }
    const read = this.conditions.schema?.read(outcome.text)
    if (read === undefined || !('value' in read)) return outcome
    this.extras.structured_output = read.value
    return {...outcome, text: read.json}
  }

  /** Says what the ending alone does not, however the attempt ended. */
  private reportChecks({ending}: Outcome): void {
    const warn = (text: string): void => this.channel.emit({type: 'warning', text})
    const {protectedFiles, changedChecks} = this.baseline
    this.warnOfDoomed()
    const isJudged = ending === 'success' || (ending === 'verification' && this.extras.verification?.passed === false)
    const changed = isJudged ? (this.extras.verification?.protected_changed ?? []) : (protectedFiles?.changed() ?? [])
    if (!isJudged && changed.length > 0) warn(`The run changed protected files: ${listed(changed)}.`)
    const checks = changedChecks()
    const unprotected = checks.filter((file) => !changed.includes(file))
    if (unprotected.length > 0)
      warn(`The run changed what defines its check: ${listed(unprotected)}. Review that, or forbid it with --protect.`)
    if (!this.extras.verification && changed.length === 0) return
    const verification = this.verification()
    const passed = verification.passed && changed.length === 0
    this.extras.verification = {...verification, passed, changed_checks: checks, protected_changed: changed}
  }
}
