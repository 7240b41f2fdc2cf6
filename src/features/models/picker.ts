import type {Approver} from '../../core/approver.js'
import type {Conversation} from '../../engine/conversation.js'
import {priceList} from '../../engine/pricing/index.js'
import {findProvider, isAllowed} from '../../engine/providers/index.js'

const SESSION_ONLY = 'This session only'

/** Resolves with the model, and whether to save it; undefined if the user leaves the list. */
export async function pickModel(
  {models: {choice}, project}: Conversation,
  approver: Approver,
  signal: AbortSignal,
): Promise<{name: string; save: boolean} | undefined> {
  const prices = priceList(project.settings)
  const known = findProvider(choice.provider, project)?.models.filter((name) => isAllowed(choice.allowed, name)) ?? []
  const choices = await Promise.all(
    [...new Set([choice.model, ...known])].map(async (label) => {
      const rates = (await prices(choice.provider, label))?.(Date.now(), 0)
      const dollars = (rate: number): string => `$${+rate.toFixed(3)}`
      const price = rates ? `${dollars(rates.input)} in, ${dollars(rates.output)} out` : 'no known price'
      return {label, description: label === choice.model ? `${price} · in use` : price}
    }),
  )
  const text = `Which ${choice.provider} model? Prices are for a million tokens.`
  const [name] = await approver.ask({text, choices, allowOther: true}, signal)
  if (name === undefined) return undefined
  const scopes = [{label: SESSION_ONLY}, {label: 'This and later sessions'}]
  const [scope] = await approver.ask({text: `Use ${name} for`, choices: scopes}, signal)
  return scope === undefined ? undefined : {name, save: scope !== SESSION_ONLY}
}
