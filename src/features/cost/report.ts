import {PRICES_DATE} from '../../engine/pricing/index.js'
import {type Grouping, isByTime} from './groupings.js'
import {type Cell, type Sum, sumOf} from './tally.js'

const dollars = (amount: number): number => Number(amount.toFixed(8))

function countsOf({requests, usage}: Sum) {
  return {
    requests,
    input_tokens: usage.input,
    output_tokens: usage.output,
    cache_read_tokens: usage.cacheRead,
    cache_write_5m_tokens: usage.cacheWrite5m,
    cache_write_1h_tokens: usage.cacheWrite1h,
  }
}

/** Cost is that of the priced requests, and null when there are none. */
function figuresOf(cells: readonly Cell[]) {
  const sum = sumOf(cells)
  const unpriced = sumOf(cells.filter(({isPriced}) => !isPriced)).requests
  return {
    ...countsOf(sum),
    cost_usd: unpriced > 0 && unpriced === sum.requests ? null : dollars(sum.costUsd),
    cache_saved_usd: dollars(sum.savedUsd),
    unpriced_requests: unpriced,
    estimated_requests: sum.estimatedRequests,
  }
}

export type Figures = ReturnType<typeof figuresOf>
export type ReportRow = Figures & Partial<Record<Grouping | 'provider', string>>
export type CostReport = ReturnType<typeof costReport>

export const labelsOf = (by: Grouping): (Grouping | 'provider')[] => (by === 'model' ? ['provider', 'model'] : [by])

function rowsOf(cells: readonly Cell[], by: Grouping): ReportRow[] {
  const groups = new Map<string, [Cell, ...Cell[]]>()
  for (const cell of cells) {
    const key = by === 'model' ? `${cell.provider}/${cell.model}` : cell.group
    if (!groups.get(key)?.push(cell)) groups.set(key, [cell])
  }
  const rows = [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, members]) => {
      const [{provider, model, group}] = members
      return {...(by === 'model' ? {provider, model} : {[by]: group}), ...figuresOf(members)}
    })
  return isByTime(by) ? rows : rows.sort((a, b) => (b.cost_usd ?? -1) - (a.cost_usd ?? -1))
}

/** What `cc cost --json` prints. */
export function costReport(cells: readonly Cell[], by: Grouping) {
  const total = figuresOf(cells)
  const unpriced = rowsOf(
    cells.filter(({isPriced}) => !isPriced),
    'model',
  )
  return {total_cost_usd: total.cost_usd ?? 0, by, prices_date: PRICES_DATE, total, rows: rowsOf(cells, by), unpriced}
}
