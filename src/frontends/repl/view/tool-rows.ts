import type {AgentEvent} from '../../../core/events.js'
import {oneLine, plural} from '../../../core/text.js'
import type {FileChange} from '../../../core/tool.js'
import {changesIn} from '../../../core/tool-data.js'
import {displayPath} from '../../../platform/paths.js'
import {fit, widthOf} from '../terminal/width.js'
import {clean} from './clean.js'
import {diffView} from './diff.js'
import {firstRows, hang, type Look, moreHint, textRows} from './rows.js'

export type ToolStart = Extract<AgentEvent, {type: 'tool_start'}>
export type ToolEnd = Extract<AgentEvent, {type: 'tool_end'}>

const DIFF_LINES = 40
/** A new file has no change to find in it, so its start is enough. */
const NEW_FILE_LINES = 10
const FAILURE_LINES = 6
const LONGEST_TAIL_LINE = 500
const TAIL_LINES = 3
const VERBOSE_LINES = 40

const limitFor = ({before}: FileChange): number => (before === undefined ? NEW_FILE_LINES : DIFF_LINES)

/** The call in one row. The subject gives way, so that the summary stays in view. */
export function toolRow(mark: string, event: ToolStart | ToolEnd, look: Look, cwd: string, summary = ''): string {
  const {theme, width} = look
  const agent = event.subAgent ? theme.dim(`${clean(oneLine(event.subAgent.name, 24))} › `) : ''
  const subject = event.subject.startsWith(`${cwd}/`) ? event.subject.slice(cwd.length + 1) : event.subject
  const call = `${mark} ${agent}${theme.bold(clean(oneLine(event.call.name)))} ${clean(subject)}`.trimEnd()
  return summary ? `${fit(call, width - widthOf(summary) - 2)}  ${summary}` : fit(call, width)
}

/** The last lines of a command's output, a row each. */
export function tailRows(output: string, count: number, {theme, width}: Look): string[] {
  const lines = output.split('\n').filter((line) => line.trim() !== '')
  return lines.slice(-count).map((line) => theme.dim(fit(`  │ ${clean(line.slice(0, LONGEST_TAIL_LINE))}`, width)))
}

/** A finished call: one row, and under it a diff or the reason that it failed. A `summary` stands for its output. */
export function finishedToolRows(
  event: ToolEnd,
  look: Look,
  cwd: string,
  show: {diff: boolean; output: boolean; summary?: string},
): string[] {
  const {theme, width} = look
  const {output, denial, showsOutput} = event
  const row = (summary?: string): string =>
    toolRow(output.isError ? theme.bad('✗') : theme.good('✔'), event, look, cwd, summary)
  const under = (rows: string[]): string[] => hang('  ', rows.map(theme.dim))
  if (denial) return [row(), ...under(textRows(`Denied: ${denial.reason}`, width - 2))]
  const {backgroundTaskId} = output.hookResponse ?? {}
  // It has not succeeded yet, so it gets no tick.
  if (typeof backgroundTaskId === 'string' && !show.output && !output.isError)
    return [toolRow(theme.accent('◐'), event, look, cwd, theme.dim(`in the background as ${clean(backgroundTaskId)}`))]
  if (output.change && !output.isError) {
    const {counts, rows} = diffView(output.change, look, limitFor(output.change))
    return [row(counts), ...(show.diff && output.change.after !== undefined ? rows : [])]
  }
  const diffs = changesIn(output).flatMap((change) => {
    const {counts, rows} = diffView(change, look, limitFor(change))
    const name = fit(`  ${clean(oneLine(displayPath(change.path, cwd)))}`, width - widthOf(counts) - 2)
    return [`${name}  ${counts}`, ...(show.diff && change.after !== undefined ? rows : [])]
  })
  if (diffs.length > 0) return [row(), ...diffs]
  if (show.summary !== undefined && !show.output && !output.isError)
    return [row(show.summary && theme.dim(show.summary))]
  const lines = output.text.trimEnd().split('\n')
  if (show.output || showsOutput)
    return [row(), ...under(textRows(firstRows(lines, VERBOSE_LINES, {...theme, dim: String}).join('\n'), width - 2))]
  const tail = output.isPrinted ? tailRows(output.text, TAIL_LINES, look) : []
  const count = lines.length > Math.max(1, tail.length) ? theme.dim(plural(lines.length, 'line')) : ''
  if (!output.isError) return [row(count), ...tail]
  const said = lines.filter((line) => line.trim())
  const cut =
    said.length > FAILURE_LINES ? [`… ${plural(said.length - FAILURE_LINES, 'earlier line')}${moreHint(look)}`] : []
  return [
    row(),
    ...under(textRows([...cut, ...said.slice(-FAILURE_LINES).map((line) => oneLine(line, 300))].join('\n'), width - 2)),
  ]
}
