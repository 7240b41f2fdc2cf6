import {plainModelId} from '../providers/models.js'
import {type Rates, type Tariff, withCacheRates} from './tariff.js'

export const PRICES_DATE = '2026-12-25'

type Entry = readonly [usual: Rates, long?: {above: number; rates: Rates}]

const FREE: Rates = {input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0}

/** Anthropic charges a quarter more to cache for five minutes, and double for an hour. */
function claude(input: number, output: number, cacheRead: number): Rates {
  return {input, output, cacheRead, cacheWrite5m: input * 1.25, cacheWrite1h: input * 2}
}

/** OpenAI charges a quarter more to write to its cache, and more for everything once a prompt is over 272K. */
function gpt(input: number, output: number, cacheRead: number): Entry {
  const rates = (factor: number, outputFactor: number): Rates =>
    withCacheRates({
      input: input * factor,
      output: output * outputFactor,
      cacheRead: cacheRead * factor,
      cacheWrite5m: input * factor * 1.25,
    })
  return [rates(1, 1), {above: 272_000, rates: rates(2, 1.5)}]
}

/** By whole id, since `claude-opus-5` begins the name of a cheaper model. */
const PRICES: ReadonlyMap<string, Entry> = new Map([
  ['claude-fable-5-2', [claude(8, 40, 0.2)]],
  ['claude-fable-5-1', [claude(10, 50, 0.25)]],
  ['claude-opus-5-6', [claude(4, 20, 0.2)]],
  ['claude-opus-5-5', [claude(4, 20, 0.2)]],
  ['claude-opus-5', [claude(5, 25, 0.5)]],
  ['claude-opus-4-8', [claude(5, 25, 0.5)]],
  ['claude-opus-4-7', [claude(5, 25, 0.5)]],
  ['claude-opus-4-5', [claude(5, 25, 0.5)]],
  ['claude-sonnet-5-6', [claude(2, 10, 0.1)]],
  ['claude-sonnet-5-5', [claude(2, 10, 0.1)]],
  ['claude-sonnet-5', [claude(2, 10, 0.2)]],
  ['claude-haiku-5-5', [claude(0.1, 0.5, 0.01), {above: 100_000, rates: claude(0.5, 2.5, 0.05)}]],
  ['claude-haiku-4-5', [claude(1, 5, 0.1)]],
  // No list price is known for this one. It has the highest that an Astra model has had, so that a budget errs early.
  ['gpt-6.3-astra', gpt(10, 50, 1)],
  ['gpt-6.2-astra', gpt(8, 40, 0.4)],
  ['gpt-6.2-sol', gpt(2, 10, 0.1)],
  ['gpt-6.1-terra', gpt(1, 5, 0.05)],
  // Alibaba's international list.
  ['qwen3.8-max', [withCacheRates({input: 2, output: 6, cacheRead: 0.25})]],
  ['qwen3.8-flash', [withCacheRates({input: 0.15, output: 0.47, cacheRead: 0.016})]],
  // 6, 30 and 1.2 yuan, at 6.74 to the dollar.
  ['doubao-seed-2-1-pro-260628', [withCacheRates({input: 0.89, output: 4.45, cacheRead: 0.18})]],
])

export function ownTariff(provider: string, model: string): Tariff | undefined {
  // Ollama passes a model whose tag ends in "cloud" on to a paid service.
  if (provider === 'fake' || (provider === 'ollama' && !/[:-]cloud$/.test(model))) return () => FREE
  const found = PRICES.get(plainModelId(model).replace(/-\d{4}-\d\d-\d\d$/, ''))
  if (!found) return undefined
  const [usual, long] = found
  return (_time, promptTokens) => (long && promptTokens > long.above ? long.rates : usual)
}
