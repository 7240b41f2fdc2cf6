import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../cli/command.js'
import {CcError, UsageError} from '../core/errors.js'
import {formatUsd} from '../core/usage.js'
import {dayBounds} from '../features/cost/days.js'
import {type Survey, surveyCost} from '../features/cost/survey.js'

function dollarsOf(typed: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(typed.trim())?.[1]
  if (amount === undefined)
    throw new UsageError(`--budget takes an amount in US dollars, such as 2.50, not "${typed}".`)
  return Number(amount)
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

export default class Cost extends CcCommand {
  static override description = 'Show the tokens used and what they cost'
  static override examples = [
    'cc cost',
    'cc cost 5e2b',
    'cc cost --by day --since 7d --claude-code',
    'cc cost --by project --csv',
    'cc cost --since today --budget 5',
  ]
  static slash = {aliases: ['usage'], category: 'Context', argumentHint: '[--all] [--by day]', runsAtOnce: true}
  static override args = {
    session: Args.string({description: 'Only this session; the start of its id is enough', ignoreStdin: true}),
  }
  static override flags = {
    by: Flags.option({
      options: ['model', 'day', 'project', 'session'] as const,
      description: 'What a row is',
      default: 'model',
    })(),
    since: Flags.string({
      helpValue: 'DAY',
      description: 'From this local day: 2026-03-01, today, yesterday, or 7d ago',
    }),
    until: Flags.string({helpValue: 'DAY', description: 'Up to and including this local day'}),
    all: Flags.boolean({description: 'Every session, where /cost would show only this conversation'}),
    'claude-code': Flags.boolean({description: "Include Claude Code's own logs"}),
    budget: Flags.string({
      helpValue: 'USD',
      description: 'Exit 1 if the total is above this, or some usage is unpriced',
    }),
    csv: Flags.boolean({description: 'Print CSV', exclusive: ['json']}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(Cost)
    const budget = flags.budget === undefined ? undefined : dollarsOf(flags.budget)
    const sinceMs = flags.since === undefined ? 0 : dayBounds(flags.since, '--since').start
    const untilMs = flags.until === undefined ? Number.POSITIVE_INFINITY : dayBounds(flags.until, '--until').end
    if (sinceMs >= untilMs) throw new UsageError('--since is after --until. Swap them.')
    const claudeCode = flags['claude-code']
    const session = args.session ?? (flags.all || claudeCode ? undefined : this.live?.conversation.session)
    const survey = await surveyCost(this.openProject(), {by: flags.by, sinceMs, untilMs, session, claudeCode})
    const {report, unreadable, damage} = survey
    for (const problem of [...unreadable, damage]) if (problem) this.warn(problem)

    let text = typeof session === 'object' ? 'This conversation has cost nothing yet.' : 'No usage was found.'
    if (flags.csv) text = (await import('../features/cost/csv.js')).costCsv(report)
    else if (!flags.json && report.rows.length > 0) {
      const {costList, costText} = await import('../features/cost/text.js')
      const withBars = process.stdout.isTTY && report.rows.length > 1
      text = this.live?.conversation.options.interactive ? costList(report) : costText(report, withBars)
    }
    this.report(flags.json, report, () => text)
    if (budget !== undefined) checkBudget(survey, budget)
  }
}
