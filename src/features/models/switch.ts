import {UsageError} from '../../core/errors.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {
  chooseModel,
  endpointOf,
  keyProblem,
  providerNamed,
  providersOf,
  retirementNotice,
  storeProvider,
} from '../../engine/providers/index.js'

const lines = (...parts: (string | false | undefined)[]): SlashOutcome => ({text: parts.filter(Boolean).join('\n')})
const inUse = ({models: {choice}}: Conversation): string => `${choice.model} (${choice.provider})`

export function modelChoices({project, models: {choice}}: Conversation): string[] {
  const known = providersOf(project).find(({name}) => name === choice.provider)?.models ?? []
  return [...new Set([choice.model, ...known, ...Object.keys(choice.aliases)])]
}

/** Stores the choice, and says so when another setting will win over it at the next start. */
async function save({project, models: {choice}}: Conversation, model: string | undefined): Promise<string> {
  if (choice.fake !== undefined) return 'Not saved, because --fake is playing a script.'
  const file = await storeProvider(project, {provider: choice.provider, model})
  const next = chooseModel(project, {})
  if (next.provider === choice.provider && next.model === choice.model) return `Saved in ${file}.`
  return `Saved in ${file}, but the next run will use ${next.model}, which a settings file or ANTHROPIC_MODEL names.`
}

export async function model({words, conversation}: SlashCall): Promise<SlashOutcome> {
  const [name, ...rest] = words
  if (rest.length > 0 || name?.trim() === '') throw new UsageError('/model takes one name. Type it alone for some.')
  if (name !== undefined) conversation.models.select({model: name})
  const others = modelChoices(conversation).slice(1)
  return lines(
    `Model: ${inUse(conversation)}`,
    retirementNotice(conversation.models.choice.model),
    name === undefined ? others.length > 0 && `Others: ${others.join(', ')}` : await save(conversation, name),
  )
}

export async function provider({words, conversation}: SlashCall): Promise<SlashOutcome> {
  const [typed, name, ...rest] = words
  const {models, project} = conversation
  const known = providersOf(project).map((row) => row.name)
  if (typed === undefined) return lines(`Provider: ${models.choice.provider}`, `Known: ${known.join(', ')}`)
  if (rest.length > 0) throw new UsageError('/provider takes a name and, optionally, one model.')
  const wanted = providerNamed(typed, project).name
  const problem = wanted !== models.choice.provider && keyProblem(endpointOf(project, {provider: wanted}))
  if (problem) throw new UsageError(`${problem} Still using ${inUse(conversation)}.`)
  models.select({provider: wanted, model: name})
  return lines(`Model: ${inUse(conversation)}`, retirementNotice(models.choice.model), await save(conversation, name))
}
