import {localDay} from '../../core/time.js'
import {addUsage, NO_USAGE, promptTokens, type Usage} from '../../core/usage.js'
import type {PriceList} from '../../engine/pricing/index.js'
import {costAt, type Tariff} from '../../engine/pricing/index.js'
import {findGitRoot} from '../../platform/git.js'
import type {LogUsage} from './log-usage.js'
import {IS_DUPLICATE, MODEL, ROW_WIDTH, SECONDS, UNMETERED, usageAt} from './rows.js'

export type Grouping = 'model' | 'day' | 'project' | 'session'

/** Every time zone's days begin on a quarter of an hour. */
const SLOT_MS = 15 * 60_000

export interface Query {
  by: Grouping
  sinceMs: number
  untilMs: number
  /** The whole id of the one session to count. */
  session?: string
}

/** What one model was used for, within one group. */
export interface Cell {
  /** The day, project or session; empty when grouping by model. */
  group: string
  provider: string
  model: string
  isPriced: boolean
  requests: number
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
  add(group: string, usage: Usage, timeMs: number): void {
    const cell = this.cells.get(group) ?? this.open(group)
    cell.requests++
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
    const usage = {input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0}
    const cell = {group, provider, model, isPriced: tariff !== undefined, requests: 0, usage, costUsd: 0, savedUsd: 0}
    this.cells.set(group, cell)
    return cell
  }
}

function remembering<Key>(compute: (key: Key) => string): (key: Key) => string {
  const known = new Map<Key, string>()
  return (key) => known.get(key) ?? (known.set(key, compute(key)).get(key) as string)
}

function grouper(by: Grouping): (log: LogUsage, timeMs: number) => string {
  const dayOf = remembering((slot: number) => localDay(slot * SLOT_MS))
  const projectOf = remembering((cwd?: string) => (cwd ? (findGitRoot(cwd) ?? cwd) : '(unknown)'))
  if (by === 'day') return (_log, timeMs) => dayOf(Math.floor(timeMs / SLOT_MS))
  if (by === 'project') return ({cwd}) => projectOf(cwd)
  return ({session}) => (by === 'session' ? session : '')
}

/** Counts each request in the logs once. */
export async function tally(logs: readonly LogUsage[], query: Query, prices: PriceList): Promise<Cell[]> {
  const accounts = new Map<string, Account>()
  for (const [provider, model] of logs.flatMap(({models}) => models))
    if (!accounts.has(`${provider}/${model}`)) {
      const tariff = model.endsWith(UNMETERED) ? undefined : await prices(provider, model)
      accounts.set(`${provider}/${model}`, new Account(provider, model, tariff))
    }

  const groupOf = grouper(query.by)
  const count = (log: LogUsage): void => {
    const {rows} = log
    const used = log.models.map((names) => accounts.get(names.join('/')))
    for (let row = 0; row < rows.length; row += ROW_WIDTH) {
      const timeMs = (rows[row + SECONDS] as number) * 1000
      if (!rows[row + IS_DUPLICATE] && timeMs >= query.sinceMs && timeMs < query.untilMs)
        used[rows[row + MODEL] as number]?.add(groupOf(log, timeMs), usageAt(rows, row), timeMs)
    }
  }
  for (const log of logs) if (query.session === undefined || query.session === log.session) count(log)
  return [...accounts.values()].flatMap(({cells}) => [...cells.values()])
}
