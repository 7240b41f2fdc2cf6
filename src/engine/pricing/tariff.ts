import type {Usage} from '../../core/usage.js'

/** US dollars for a million tokens of each kind. */
export type Rates = Readonly<Usage>

/** A model's rates, which may depend on the time of a request and on the size of its whole prompt. */
export type Tariff = (timeMs: number, promptTokens: number) => Rates

export function costAt(rates: Rates, usage: Usage): number {
  const {input, output, cacheRead, cacheWrite5m, cacheWrite1h} = usage
  const cached = cacheRead * rates.cacheRead + cacheWrite5m * rates.cacheWrite5m + cacheWrite1h * rates.cacheWrite1h
  return (input * rates.input + output * rates.output + cached) / 1e6
}

/** A kind of cached token that has no price of its own costs what the plainer kind does. */
export function withCacheRates(given: Pick<Rates, 'input' | 'output'> & Partial<Rates>): Rates {
  const {input, output, cacheRead = input, cacheWrite5m = input, cacheWrite1h = cacheWrite5m} = given
  return {input, output, cacheRead, cacheWrite5m, cacheWrite1h}
}
