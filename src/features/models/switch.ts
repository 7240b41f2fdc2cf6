import {UsageError} from '../../core/errors.js'
import {nearestName} from '../../core/nearest.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {
  checkProvider,
  chooseModel,
  endpointOf,
  isAllowed,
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
  return [...new Set([choice.model, ...known, ...Object.keys(choice.aliases)])].filter((name) =>
    isAllowed(choice.allowed, choice.aliases[name] ?? name),
  )
}

/** Stores the choice, and says so when another setting will win over it at the next start. */
async function save({project, models: {choice}}: Conversation, model: string | undefined): Promise<string> {
  if (choice.fake !== undefined) return 'Not saved, because --fake is playing a script.'
  const file = await storeProvider(project, {provider: choice.provider, model})
  const next = chooseModel(project, {})
  if (next.provider === choice.provider && next.model === choice.model) return `Saved in ${file}.`
  return `Saved in ${file}, but the next run will use ${next.model}, which a settings file or ANTHROPIC_MODEL names.`
}

const SESSION_FLAG = '--session'

function describe(conversation: Conversation, ...more: (string | false | undefined)[]): SlashOutcome {
  return lines(`Model: ${inUse(conversation)}`, retirementNotice(conversation.models.choice.model), ...more)
}

async function use(
  conversation: Conversation,
  wanted: {name: string; save: boolean},
  doubt?: string,
): Promise<SlashOutcome> {
  conversation.models.select({model: wanted.name})
  return describe(conversation, doubt, wanted.save ? await save(conversation, wanted.name) : 'For this session only.')
}

export async function model({words, conversation, channel: {approver, signal}}: SlashCall): Promise<SlashOutcome> {
  const [name, ...rest] = words.filter((word) => word !== SESSION_FLAG)
  if (rest.length > 0 || name?.trim() === '') throw new UsageError('/model takes one name. Type it alone for some.')
  const known = modelChoices(conversation)
  if (name === undefined) {
    const picked = approver && (await (await import('./picker.js')).pickModel(conversation, approver, signal))
    return picked
      ? use(conversation, picked)
      : describe(conversation, !approver && known.length > 1 && `Others: ${known.slice(1).join(', ')}`)
  }
  const wanted = {name, save: !words.includes(SESSION_FLAG)}
  const near = known.some((each) => each.toLowerCase() === name.toLowerCase()) ? undefined : nearestName(name, known)
  if (near === undefined) return use(conversation, wanted)
  // It may be a model that is newer than our list, so it is questioned and not refused.
  const doubt = `"${name}" is not a known model. Did you mean ${near}?`
  if (!approver) return use(conversation, {name, save: false}, doubt)
  const [meant] = await approver.ask(
    {text: doubt, choices: [{label: near}, {label: name, description: 'As typed'}]},
    signal,
  )
  return meant === undefined ? describe(conversation) : use(conversation, {...wanted, name: meant})
}

export async function provider({words, conversation}: SlashCall): Promise<SlashOutcome> {
  const [typed, name, ...rest] = words
  const {models, project} = conversation
  const known = providersOf(project).map((row) => row.name)
  if (typed === undefined) return lines(`Provider: ${models.choice.provider}`, `Known: ${known.join(', ')}`)
  if (rest.length > 0) throw new UsageError('/provider takes a name and, optionally, one model.')
  const row = providerNamed(typed, project)
  checkProvider(project, row, `"/provider ${row.name}"`)
  const wanted = row.name
  const problem = wanted !== models.choice.provider && keyProblem(endpointOf(project, {provider: wanted}))
  if (problem) throw new UsageError(`${problem} Still using ${inUse(conversation)}.`)
  models.select({provider: wanted, model: name})
  return describe(conversation, await save(conversation, name))
}
