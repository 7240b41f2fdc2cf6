import {MAX_BUDGET_USD, policyLayers} from '../../config/policy.js'
import {type Settings, settingError} from '../../config/settings.js'
import {isJsonObject} from '../../core/json.js'
import {NO_USAGE} from '../../core/usage.js'
import {PRICING} from './settings.js'
import {type Rates, withCacheRates} from './tariff.js'

export const RATE_NAMES: readonly string[] = Object.keys(NO_USAGE)
const SHAPE = `Write it as {"input": 1, "output": 5}, in dollars per million tokens, with any of ${RATE_NAMES.slice(2).join(', ')}.`

export interface UserPrice {
  /** Given names in lower case. */
  matches(provider: string, model: string): boolean
  rates: Rates
}

function ratesIn(value: unknown): Rates | undefined {
  const isRate = ([name, rate]: [string, unknown]): boolean =>
    RATE_NAMES.includes(name) && Number.isFinite(rate) && Number(rate) >= 0
  const isWhole = isJsonObject(value) && 'input' in value && 'output' in value && Object.entries(value).every(isRate)
  return isWhole ? withCacheRates(value as Rates) : undefined
}

/** `llm.pricing`, the entry that wins first. A price that cannot be read is refused, since a budget may rest on it. */
export function userPrices(settings: Settings): UserPrice[] {
  // A price of nothing would lift a policy's cap.
  const cap = settings.find(MAX_BUDGET_USD)
  const tables = settings.all(PRICING).filter(({layer}) => !cap || policyLayers(settings, cap.layer).includes(layer))
  return tables.flatMap(({value: table, layer}) => {
    const longestFirst = Object.entries(table).sort(([a], [b]) => b.length - a.length)
    return longestFirst.flatMap(([name, entry]): UserPrice[] => {
      const key = name.toLowerCase()
      const refuse = (): never => {
        throw settingError(layer, [...PRICING.key.split('.'), name], `The price of "${name}" cannot be read. ${SHAPE}`)
      }
      if (!Array.isArray(entry))
        return [
          {
            matches: (provider, model) => [model, `${provider}/${model}`].includes(key),
            rates: ratesIn(entry) ?? refuse(),
          },
        ]
      // ChainlessChain's form: under a provider's name, a list of parts of model names.
      return entry
        .map((item) => (isJsonObject(item) && typeof item.match === 'string' ? item : refuse()))
        .sort((a, b) => String(b.match).length - String(a.match).length)
        .map((item) => ({
          matches: (provider, model) => provider === key && model.includes(String(item.match).toLowerCase()),
          rates: ratesIn({input: item.in, output: item.out}) ?? refuse(),
        }))
    })
  })
}
