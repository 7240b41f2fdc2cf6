import {type ConditionalPrice, calcPrice, type ModelPrice} from '@pydantic/genai-prices'
import {DAY_MS} from '../../core/duration.js'
import {plainModelId} from '../providers/models.js'
import {type Rates, type Tariff, withCacheRates} from './tariff.js'

const PROVIDER_IDS: ReadonlyMap<string, string> = new Map([
  ...['anthropic', 'openai', 'deepseek', 'mistral'].map((name) => [name, name] as const),
  ['gemini', 'google'],
])

/** Names that tell their maker through any gateway. Open models do not: they may run at home for nothing. */
const MAKERS: readonly [names: RegExp, providerId: string][] = [
  [/(^|[./])claude-/i, 'anthropic'],
  [/(^|[./])(gpt-\d|o\d(-|$))/i, 'openai'],
  [/(^|\/)gemini-/i, 'google'],
  [/(^|\/)deepseek(\/|-flash$|-v4-pro$)/i, 'deepseek'],
  [/(^|\/)mistral(ai)?\/|^mistral-(medium|large)/i, 'mistral'],
]

function conditionOf({constraint}: ConditionalPrice): (timeMs: number) => boolean {
  if (!constraint) return () => true
  if (constraint.type === 'start_date') {
    const from = Date.parse(constraint.start_date)
    return (timeMs) => timeMs >= from
  }
  const sinceStart = (timeMs: number): number => (timeMs - start + 2 * DAY_MS) % DAY_MS
  const start = Date.parse(`1970-01-01T${constraint.start_time}`)
  const length = sinceStart(Date.parse(`1970-01-01T${constraint.end_time}`))
  return (timeMs) => sinceStart(timeMs) < length
}

/** The rates for each size of prompt, largest first. */
function tiersOf(prices: ModelPrice): {above: number; rates: Rates}[] {
  const starts = Object.values(prices).flatMap((price) => (typeof price === 'object' ? price.tiers : []))
  return [...new Set([-1, ...starts.map(({start}) => start)])]
    .sort((a, b) => b - a)
    .map((above) => {
      const rate = (kind: string): number | undefined => {
        const price = prices[`${kind}_mtok`]
        if (typeof price !== 'object') return price
        return price.tiers.findLast(({start}) => start <= above)?.price ?? price.base
      }
      const cache = {
        cacheRead: rate('cache_read'),
        cacheWrite5m: rate('cache_write'),
        cacheWrite1h: rate('cache_write_1h'),
      }
      return {above, rates: withCacheRates({input: rate('input') ?? 0, output: rate('output') ?? 0, ...cache})}
    })
}

/** The package finds the model. Its own sums would take minutes over a million requests, so we apply its prices. */
export function publishedTariff(provider: string, model: string): Tariff | undefined {
  // Ollama's paid models are not sold by the token.
  if (provider === 'ollama') return undefined
  const providerId = MAKERS.find(([names]) => names.test(model))?.[1] ?? PROVIDER_IDS.get(provider)
  const found = providerId && calcPrice({}, plainModelId(model), {providerId})
  if (!found || found.model_price.input_mtok === undefined) return undefined
  const {prices} = found.model
  const periods = (Array.isArray(prices) ? prices : [{prices}]).map((period, at) => ({
    applies: at === 0 ? () => true : conditionOf(period),
    tiers: tiersOf(period.prices),
  }))
  return (timeMs, promptTokens) =>
    periods.findLast(({applies}) => applies(timeMs))?.tiers.find(({above}) => promptTokens > above)?.rates as Rates
}
