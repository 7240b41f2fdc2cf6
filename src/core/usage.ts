/** Token counts that do not overlap: the whole prompt is `input` plus the three cache fields. */
export interface Usage {
  input: number
  output: number
  cacheRead: number
  cacheWrite5m: number
  cacheWrite1h: number
}

/** One paid request, or as much of it as was billed before it failed. */
export interface UsageRecord {
  provider: string
  model: string
  usage: Usage
  /** The server answered without any token counts, so the cost is unknown. */
  unmetered?: true
  /** The reply broke off before the server counted it, so some counts were worked out from its length. */
  estimated?: true
}

/** The price in US dollars, or undefined for a model that has none. */
export type Pricer = (record: UsageRecord, time: Date) => Promise<number | undefined>

export const NO_USAGE: Readonly<Usage> = {input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite5m: a.cacheWrite5m + b.cacheWrite5m,
    cacheWrite1h: a.cacheWrite1h + b.cacheWrite1h,
  }
}

export function promptTokens(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite5m + usage.cacheWrite1h
}

export function formatUsd(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`
}

/** Null and undefined stand for usage that has no price. */
export function formatCost(amount: number | null | undefined): string {
  return amount === null || amount === undefined ? 'unpriced' : formatUsd(amount)
}

/** For JSON, without the noise that adding up floats leaves in the last digits. */
export const roundUsd = (amount: number): number => Number(amount.toFixed(10))
