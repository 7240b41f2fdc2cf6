import {formatTable} from '../../core/table.js'
import {oneLine, plural, printable} from '../../core/text.js'
import {formatUsd} from '../../core/usage.js'
import type {Grouping} from './groupings.js'
import type {CostReport, Figures, ReportRow} from './report.js'

const BAR_WIDTH = 16
const EIGHTHS = ' ▏▎▍▌▋▊▉'

function bar(share: number): string {
  const eighths = Math.ceil((share || 0) * BAR_WIDTH * 8)
  return '█'.repeat(eighths >> 3) + EIGHTHS.charAt(eighths & 7)
}

function tokens(count: number): string {
  const power = Math.min(3, Math.floor(Math.log10(count || 1) / 3))
  return power === 0 ? String(count) : (count / 1000 ** power).toFixed(1) + ' KMB'.charAt(power)
}

function columnsOf(row: Figures): string[] {
  const written = row.cache_write_5m_tokens + row.cache_write_1h_tokens
  const cost = row.cost_usd === null ? 'unpriced' : formatUsd(row.cost_usd) + (row.unpriced_requests > 0 ? '+' : '')
  return [
    String(row.requests),
    ...[row.input_tokens, row.output_tokens, row.cache_read_tokens, written].map(tokens),
    cost,
  ]
}

export function nameOf(row: ReportRow, by: Grouping): string {
  const name = by === 'model' ? `${row.provider}/${row.model}` : (row[by] ?? '')
  return printable(oneLine(by === 'session' ? name.slice(0, 8) : name, 200))
}

function cachingLine({cache_saved_usd: saved}: Figures): string[] {
  if (saved === 0) return []
  return [
    saved > 0 ? `Caching saved ${formatUsd(saved)}.` : `Caching has cost ${formatUsd(-saved)} more than it saved.`,
  ]
}

function notesOf({total, unpriced}: CostReport): string {
  const left = unpriced.map(
    (row) =>
      `${nameOf(row, 'model')} is unpriced, so the total leaves out ${plural(row.requests, 'request')}. Price it under llm.pricing.`,
  )
  const broken = total.estimated_requests
  const estimated = broken > 0 ? [`The tokens of ${plural(broken, 'request')} that broke off are estimated.`] : []
  return [...cachingLine(total), ...estimated, ...left].join('\n')
}

/** For the REPL, where the table would not fit in 80 columns. */
export function costList(report: CostReport): string {
  const entryOf = (name: string, row: Figures): string => {
    const [, input, output, read, written, cost] = columnsOf(row)
    const used = `${plural(row.requests, 'request')}: ${input} in, ${output} out, ${read} cache read, ${written} cache written`
    return `${name}: ${cost}\n  ${used}`
  }
  const entries = report.rows.map((row) => entryOf(nameOf(row, report.by), row))
  if (entries.length > 1) entries.push(entryOf('Total', report.total))
  return [entries.join('\n'), notesOf(report)].join('\n\n').trimEnd()
}

export function costText(report: CostReport, withBars: boolean): string {
  const {by, rows, total} = report
  const dearest = rows.reduce((most, row) => Math.max(most, row.cost_usd ?? 0), 0)
  const heading = [
    by.charAt(0).toUpperCase() + by.slice(1),
    'Requests',
    'Input',
    'Output',
    'Cache r',
    'Cache w',
    'Cost',
  ]
  const body = rows.map((row) => [
    nameOf(row, by),
    ...columnsOf(row),
    withBars ? bar((row.cost_usd ?? 0) / dearest) : '',
  ])
  const table = formatTable([heading, ...body, ['Total', ...columnsOf(total)]], [1, 2, 3, 4, 5, 6])
  return [table, notesOf(report)].join('\n\n').trimEnd()
}
