import type {Rates, Tariff} from './tariff.js'

export const PRICES_DATE = '2026-12-25'

const FREE: Rates = {input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0}

/** Anthropic charges a quarter more to cache for five minutes, and double for an hour. */
function claude(input: number, output: number, cacheRead: number): Rates {
  return {input, output, cacheRead, cacheWrite5m: input * 1.25, cacheWrite1h: input * 2}
}

/** By whole id, since `claude-opus-5` begins the name of a cheaper model. A second entry is for prompts over 100K. */
const ANTHROPIC: ReadonlyMap<string, readonly [Rates, Rates?]> = new Map([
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
  ['claude-haiku-5-5', [claude(0.1, 0.5, 0.01), claude(0.5, 2.5, 0.05)]],
  ['claude-haiku-4-5', [claude(1, 5, 0.1)]],
])

export function ownTariff(provider: string, model: string): Tariff | undefined {
  // Ollama passes a model whose tag ends in "cloud" on to a paid service.
  if (provider === 'fake' || (provider === 'ollama' && !/[:-]cloud$/.test(model))) return () => FREE
  const found = provider === 'anthropic' && ANTHROPIC.get(model.toLowerCase().replace(/-\d{8}$/, ''))
  if (!found) return undefined
  const [usual, long = usual] = found
  return (_time, promptTokens) => (promptTokens > 100_000 ? long : usual)
}
