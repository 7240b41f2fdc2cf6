import {CcError, UsageError} from '../../core/errors.js'
import {parseTags} from '../../core/labels.js'
import {formatUsd} from '../../core/usage.js'
import type {Call} from '../../engine/commands/index.js'
import {resolveTyped} from '../../platform/paths.js'
import {dayBounds} from './days.js'
import {parseGrouping} from './groupings.js'
import {type Survey, surveyCost} from './survey.js'

interface CostFlags {
  by: string
  dir?: string[]
  tag?: string[]
  since?: string
  until?: string
  all?: boolean
  'claude-code'?: boolean
  budget?: number
  csv?: boolean
  json?: boolean
}

function checkBudget({report, unreadable}: Survey, budget: number): void {
  const {total_cost_usd: spent, unpriced} = report
  if (spent > budget) throw new CcError(`Over the budget: ${formatUsd(spent)} spent of ${formatUsd(budget)}.`)
  if (unpriced.length > 0) {
    const models = unpriced.map(({provider, model}) => `${provider}/${model}`).join(', ')
    throw new CcError(`The budget cannot be checked while some usage is unpriced. Price ${models} under llm.pricing.`)
  }
  if (unreadable.length > 0)
    throw new CcError('The budget cannot be checked while a log cannot be read. Mend or move it.')
}

export async function showCost(call: Call<CostFlags, {session?: string}>): Promise<void> {
  const {args, flags, conversation} = call
  const sinceMs = flags.since === undefined ? 0 : dayBounds(flags.since, '--since').start
  const untilMs = flags.until === undefined ? Number.POSITIVE_INFINITY : dayBounds(flags.until, '--until').end
  if (sinceMs >= untilMs) throw new UsageError('--since is after --until. Swap them.')
  const claudeCode = flags['claude-code'] === true
  const session = args.session ?? (flags.all || claudeCode || flags.dir ? undefined : conversation?.session)
  if (flags.dir?.includes('')) throw new UsageError('--dir is empty. Name a folder of logs.')
  if (flags.dir && args.session?.includes('/'))
    throw new UsageError('--dir takes one folder. Repeat it for each, or name the folder above them.')
  const project = call.openProject()
  const folders = flags.dir?.map((folder) => resolveTyped(folder, project.workspace.cwd, call.host.places.home))
  const query = {by: parseGrouping(flags.by), tags: parseTags(flags.tag), sinceMs, untilMs}
  const survey = await surveyCost(project, {...query, session, claudeCode, folders})
  const {report, unreadable, warnings} = survey
  for (const problem of [...unreadable, ...warnings]) call.warn(problem)
  if (flags.budget !== undefined && flags.tag && report.rows.length === 0)
    call.warn('No request has these tags, so the budget checked nothing. See their spelling with --by tag:KEY.')

  let text = typeof session === 'object' ? 'This conversation has cost nothing yet.' : 'No usage was found.'
  if (flags.csv) text = (await import('./csv.js')).costCsv(report)
  else if (!flags.json && report.rows.length > 0) {
    const {costList, costText} = await import('./text.js')
    text = conversation?.options.interactive
      ? costList(report)
      : costText(report, call.isTerminal && report.rows.length > 1)
  }
  call.report(flags.json, report, () => text)
  if (flags.budget !== undefined) checkBudget(survey, flags.budget)
}
