import type {Project} from '../../config/project.js'
import type {Settings} from '../../config/settings.js'
import {type Pricer, promptTokens} from '../../core/usage.js'
import {ownTariff} from './price-table.js'
import {costAt, type Tariff} from './tariff.js'
import {userPrices} from './user-prices.js'

/** Undefined for a model that has no price. */
export type PriceList = (provider: string, model: string) => Promise<Tariff | undefined>

/** The user's prices, then our table, then the published ones, which are loaded only if it comes to that. */
export function priceList(settings: Settings): PriceList {
  const overrides = userPrices(settings)
  const known = new Map<string, Tariff | undefined>()
  const lookUp: PriceList = async (provider, model) => {
    const override = overrides.find(({matches}) => matches(provider.toLowerCase(), model.toLowerCase()))
    if (override) return () => override.rates
    return ownTariff(provider, model) ?? (await import('./published-prices.js')).publishedTariff(provider, model)
  }
  return async (provider, model) => {
    const name = `${provider}/${model}`
    if (!known.has(name)) known.set(name, await lookUp(provider, model))
    return known.get(name)
  }
}

/** Throws at once if `llm.pricing` cannot be read. */
export function createPricer(project: Project): Pricer {
  const current = (): {settings: Settings; list: PriceList} => ({
    settings: project.settings,
    list: priceList(project.settings),
  })
  let prices = current()
  return async ({provider, model, usage, unmetered}, time) => {
    if (prices.settings !== project.settings) prices = current()
    const rates = (await prices.list(provider, model))?.(time.getTime(), promptTokens(usage))
    return !rates || (unmetered && rates.input + rates.output > 0) ? undefined : costAt(rates, usage)
  }
}
