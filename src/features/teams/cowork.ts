import type {Channel, Outcome} from '../../core/events.js'
import type {Content} from '../../core/messages.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {findAgentType} from '../../engine/agent/index.js'
import type {Conversation} from '../../engine/conversation.js'
import type {Format} from './formats.js'
import {transcriptOf} from './transcript.js'

/** Every member pays for the transcript, in each round. */
const MAX_TRANSCRIPT_CHARACTERS = 60_000

type Report = Outcome & {name: string}

const isGiven = ({ending}: Report): boolean => ending === 'success'
const quoted = ({name, text}: Report): string => `The report of "${name}":\n${text}`

/** Read-only members who share what they are told. */
class Team {
  constructor(
    private readonly conversation: Conversation,
    private readonly context: Content[],
    private readonly channel: Channel,
  ) {}

  /** Runs each member on its prompt, side by side. */
  async round(noun: string, prompts: [name: string, prompt: string][]): Promise<Report[]> {
    const {conversation, context, channel} = this
    conversation.resetLimits()
    const explorer = findAgentType(conversation.project, 'explorer', conversation.warn)
    let finished = 0
    const showProgress = (): void =>
      channel.emit({type: 'progress', text: `${finished} of ${prompts.length} ${noun}s are in`})
    showProgress()
    return Promise.all(
      prompts.map(async ([name, prompt]) => {
        const type = {...explorer, name, ceiling: 'plan' as const}
        const outcome = await conversation.runSubAgent({type, prompt, context}, channel)
        finished++
        showProgress()
        return {name, ...outcome}
      }),
    )
  }
}

/** Runs a team. Gives the prompt that merges their reports, or the failure if there are none. */
export async function cowork(
  conversation: Conversation,
  {team: briefs, rebuttal, merge}: Format,
  subject: string,
  channel: Channel,
): Promise<PromptInput | Outcome> {
  const {session, models} = conversation
  // At four characters a token, this is a quarter of the window.
  const length = Math.min(MAX_TRANSCRIPT_CHARACTERS, await models.contextWindow())
  const attached = await conversation.readReferences(subject, channel)
  const team = new Team(conversation, [...transcriptOf(session.messages, length), ...attached], channel)
  const briefFor = (name: string): string => `The subject: ${subject}\n\nYour part, as one of a team: ${briefs[name]}`
  const warnOfMissing = (noun: string, round: Report[]): void => {
    for (const {name, failure} of round.filter((report) => !isGiven(report)))
      channel.emit({type: 'warning', text: `"${name}" gave no ${noun}: ${failure}`})
  }

  const reports = await team.round(
    'report',
    Object.keys(briefs).map((name) => [name, `${briefFor(name)} Ground it in the repository, and be brief.`]),
  )
  const given = reports.filter(isGiven)
  const failed = reports.find((report) => !isGiven(report))
  if (failed && (given.length === 0 || channel.signal.aborted)) return failed
  warnOfMissing('report', reports)

  // A --fake script that has no replies for a second round goes straight to the verdict.
  const canAnswer = given.length > 1 && (models.provider.repliesLeft?.() ?? Number.POSITIVE_INFINITY) > given.length
  const answerFor = ({name}: Report): [string, string] => [
    name,
    [
      briefFor(name),
      `You are "${name}", and the first round is over.`,
      ...given.map(quoted),
      `${rebuttal} Be brief.`,
    ].join('\n\n'),
  ]
  const rebuttals = rebuttal && canAnswer ? await team.round('rebuttal', given.map(answerFor)) : []
  const stopped = channel.signal.aborted && rebuttals.find((report) => !isGiven(report))
  if (stopped) return stopped
  warnOfMissing('rebuttal', rebuttals)

  return {
    text: `${subject}\n\nA team has studied this. ${merge}`,
    references: subject,
    reminders: [
      ...reports.map((report) =>
        isGiven(report) ? quoted(report) : `"${report.name}" gave no report; say so in your answer.`,
      ),
      ...rebuttals.filter(isGiven).map(({name, text}) => `The rebuttal of "${name}":\n${text}`),
    ],
    ceiling: 'plan',
  }
}
