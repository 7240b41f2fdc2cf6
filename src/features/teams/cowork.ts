import type {Channel, Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {findAgentType} from '../../engine/agent/index.js'
import type {Conversation} from '../../engine/conversation.js'

interface Format {
  /** Each member's name and brief. */
  team: Record<string, string>
  merge: string
}

export const COWORK_FORMATS = {
  debate: {
    team: {
      advocate: 'Make the strongest honest case for it.',
      opponent: 'Make the strongest honest case against it: faults, security, cost.',
      maintainer: 'Judge it as the person who must test, run and change it for years.',
    },
    merge: 'Say where they agree, settle each disagreement on the evidence, and end with one verdict.',
  },
  compare: {
    team: {
      minimal: 'Design the smallest change that does the job, and say what it gives up.',
      robust: 'Design the solution that best survives failure and growth, and say what it costs.',
      unconventional: 'Design a solution that removes the problem or reuses something that exists, and name its risks.',
    },
    merge: 'Compare the solutions in a table (effort, risk, upkeep), then recommend one.',
  },
  graph: {
    team: {
      structure: 'List the modules and types involved and what depends on what, as "A -> B: relation" lines.',
      flow: 'Trace calls and data from each entry point, as "A -> B: what passes" lines.',
      boundaries: 'List the stores, services, settings and tests that it touches, as "A -> B: relation" lines.',
    },
    merge: 'Merge their relations into one Mermaid graph without duplicates, then name its hubs and cycles.',
  },
  decision: {
    team: {
      options: 'Lay out the real options, doing nothing included, with what each gains.',
      constraints: 'Find what in this repository constrains the choice, and what each option would have to change.',
      risks: 'For each likely option, find how it would fail and how hard it would be to reverse.',
    },
    merge: 'Write one decision record: context, options, decision, consequences.',
  },
} satisfies Record<string, Format>

/** Runs a read-only team side by side. Gives the prompt that merges their reports, or the failure if there are none. */
export async function cowork(
  conversation: Conversation,
  {team, merge}: Format,
  subject: string,
  channel: Channel,
): Promise<PromptInput | Outcome> {
  conversation.resetLimits()
  const explorer = findAgentType(conversation.project, 'explorer', conversation.warn)
  const members = Object.entries(team)
  let finished = 0
  const showProgress = (): void =>
    channel.emit({type: 'progress', text: `${finished} of ${members.length} reports are in`})
  showProgress()
  const reports = await Promise.all(
    members.map(async ([name, brief]) => {
      const prompt = `The subject: ${subject}\n\nYour part, as one of a team: ${brief} Ground it in the repository, and be brief.`
      const outcome = await conversation.runSubAgent({type: {...explorer, name, ceiling: 'plan'}, prompt}, channel)
      finished++
      showProgress()
      return {name, ...outcome}
    }),
  )
  const failed = reports.filter(({ending}) => ending !== 'success')
  if (failed[0] && (failed.length === reports.length || channel.signal.aborted)) return failed[0]
  for (const {name, failure} of failed) channel.emit({type: 'warning', text: `"${name}" gave no report: ${failure}`})
  return {
    text: `${subject}\n\nA team has studied this. ${merge}`,
    reminders: reports.map(({name, text, failure}) =>
      failure === undefined ? `The report of "${name}":\n${text}` : `"${name}" gave no report; say so in your answer.`,
    ),
    ceiling: 'plan',
  }
}
