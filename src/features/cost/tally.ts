import {addUsage, NO_USAGE, promptTokens, type Usage} from '../../core/usage.js'
import type {PriceList} from '../../engine/pricing/index.js'
import {costAt, type Tariff} from '../../engine/pricing/index.js'
import {type Grouping, grouper, tagOf} from './groupings.js'
import type {LogUsage} from './log-usage.js'
import {IS_DUPLICATE, KIND, type RequestKind, ROW_WIDTH, SECONDS, UNMETERED, usageAt} from './rows.js'

export interface Query {
  by: Grouping
  sinceMs: number
  untilMs: number
  /** The whole id of the one session to count. */
  session?: string
  /** Only requests with all of these count. */
  tags?: Record<string, string>
}

/** What one model was used for, within one group. */
export interface Cell {
  /** Such as the day or the branch; empty when grouping by model. */
  group: string
  provider: string
  model: string
  isPriced: boolean
  requests: number
  estimatedRequests: number
  usage: Usage
  costUsd: number
  /** What the same prompts would have cost uncached, less what they did. */
  savedUsd: number
}

export type Sum = Omit<Cell, 'group' | 'provider' | 'model'>

export function sumOf(cells: readonly Cell[]): Sum {
  const total = (part: (cell: Cell) => number): number => cells.reduce((sum, cell) => sum + part(cell), 0)
  return {
    isPriced: cells.every(({isPriced}) => isPriced),
    requests: total(({requests}) => requests),
    estimatedRequests: total(({estimatedRequests}) => estimatedRequests),
    usage: cells.map(({usage}) => usage).reduce(addUsage, NO_USAGE),
    costUsd: total(({costUsd}) => costUsd),
    savedUsd: total(({savedUsd}) => savedUsd),
  }
}

/** The cells of one model, by group. */
class Account {
  readonly cells = new Map<string, Cell>()

  constructor(
    private readonly provider: string,
    private readonly model: string,
    private readonly tariff: Tariff | undefined,
  ) {}

  /** Each request is priced alone, since its rates depend on its size and its hour. */
  add(group: string, usage: Usage, timeMs: number, isEstimated: boolean): void {
    const cell = this.cells.get(group) ?? this.open(group)
    cell.requests++
    if (isEstimated) cell.estimatedRequests++
    // In place, since this runs for every request in the logs.
    cell.usage.input += usage.input
    cell.usage.output += usage.output
    cell.usage.cacheRead += usage.cacheRead
    cell.usage.cacheWrite5m += usage.cacheWrite5m
    cell.usage.cacheWrite1h += usage.cacheWrite1h
    if (!this.tariff) return
    const prompt = promptTokens(usage)
    const rates = this.tariff(timeMs, prompt)
    const cost = costAt(rates, usage)
    cell.costUsd += cost
    cell.savedUsd += (prompt * rates.input + usage.output * rates.output) / 1e6 - cost
  }

  private open(group: string): Cell {
    const {provider, model, tariff} = this
    const cell = {
      group,
      provider,
      model,
      isPriced: tariff !== undefined,
      requests: 0,
      estimatedRequests: 0,
      usage: {...NO_USAGE},
      costUsd: 0,
      savedUsd: 0,
    }
    this.cells.set(group, cell)
    return cell
  }
}

/** Counts each request in the logs once. */
export async function tally(logs: readonly LogUsage[], query: Query, prices: PriceList): Promise<Cell[]> {
  const accounts = new Map<string, Account>()
  for (const {provider, model} of logs.flatMap(({kinds}) => kinds))
    if (!accounts.has(`${provider}/${model}`)) {
      const tariff = model.endsWith(UNMETERED) ? undefined : await prices(provider, model)
      accounts.set(`${provider}/${model}`, new Account(provider, model, tariff))
    }

  const groupOf = grouper(query.by)
  const isWanted = (kind: RequestKind): boolean =>
    Object.entries(query.tags ?? {}).every(([key, value]) => tagOf(kind, key) === value)
  const count = (log: LogUsage): void => {
    const {rows, kinds} = log
    const used = kinds.map((kind) => (isWanted(kind) ? accounts.get(`${kind.provider}/${kind.model}`) : undefined))
    for (let row = 0; row < rows.length; row += ROW_WIDTH) {
      const timeMs = (rows[row + SECONDS] as number) * 1000
      if (rows[row + IS_DUPLICATE] || timeMs < query.sinceMs || timeMs >= query.untilMs) continue
      const at = rows[row + KIND] as number
      const kind = kinds[at] as RequestKind
      used[at]?.add(groupOf(log, kind, timeMs), usageAt(rows, row), timeMs, kind.isEstimated)
    }
  }
  for (const log of logs) if (query.session === undefined || query.session === log.session) count(log)
  return [...accounts.values()].flatMap(({cells}) => [...cells.values()])
}
