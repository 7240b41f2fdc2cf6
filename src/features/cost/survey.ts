import path from 'node:path'
import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import {plural} from '../../core/text.js'
import {priceList} from '../../engine/pricing/index.js'
import {SessionStore, type StoredSession} from '../../engine/sessions/index.js'
import {readGathered} from './gathered.js'
import {type Ledger, readLedger} from './ledger.js'
import {CLAUDE_CODE_LOGS, claudeCodeLogs, OWN_LOGS, ownLogs} from './log-formats.js'
import type {LogUsage} from './log-usage.js'
import {type CostReport, costReport} from './report.js'
import {type Query, tally} from './tally.js'

const NAMED_LOGS = 3

export interface SurveyOptions extends Omit<Query, 'session'> {
  /** One session, or the start of its id. */
  session?: StoredSession | string
  claudeCode: boolean
  /** Read in place of this machine's logs. */
  folders?: string[]
}

export interface Survey {
  report: CostReport
  /** Why some logs are left out altogether. */
  unreadable: string[]
  warnings: string[]
}

function ledgersFor({host, workspace}: Project, {session, claudeCode, folders}: SurveyOptions): Ledger[] {
  if (folders) return [readGathered(folders, claudeCode ? [OWN_LOGS, CLAUDE_CODE_LOGS] : [OWN_LOGS])]
  const store = new SessionStore(host.places, workspace)
  const one = typeof session === 'string' ? !claudeCode && store.find(session, {orReceipt: true}) : session
  if (one) return [readLedger([one.file], OWN_LOGS)]
  const cache = path.join(host.places.ccHome, 'cache')
  const own = readLedger(ownLogs(host), OWN_LOGS, cache)
  return claudeCode ? [own, readLedger(claudeCodeLogs(host), CLAUDE_CODE_LOGS, cache)] : [own]
}

function sessionAmong(logs: LogUsage[], prefix: string): string {
  const ids = [...new Set(logs.map(({session}) => session))].filter((id) => id.startsWith(prefix.trim().toLowerCase()))
  if (ids.length > 1) throw new UsageError(`"${prefix}" begins ${ids.length} session ids. Type more of it.`)
  if (!ids[0]) throw new UsageError(`No session has the id "${prefix}". Add --by session, without an id, to see them.`)
  return ids[0]
}

function damageIn(logs: LogUsage[]): string | undefined {
  const damaged = logs.filter(({damagedLines}) => damagedLines > 0)
  const lines = damaged.reduce((sum, {damagedLines}) => sum + damagedLines, 0)
  const others = damaged.length > NAMED_LOGS ? ` and ${plural(damaged.length - NAMED_LOGS, 'other log')}` : ''
  const files = damaged.slice(0, NAMED_LOGS).map(({file}) => file)
  return lines > 0
    ? `Skipped ${plural(lines, 'damaged line')} in ${files.join(', ')}${others}. The rest is counted.`
    : undefined
}

/** Reads the logs that the options ask for, and prices what they hold. */
export async function surveyCost(project: Project, options: SurveyOptions): Promise<Survey> {
  const prices = priceList(project.settings)
  const ledgers = ledgersFor(project, options)
  const logs = ledgers.flatMap((ledger) => ledger.logs)
  const {session: wanted, claudeCode, folders} = options
  const session = typeof wanted === 'string' && (claudeCode || folders) ? sessionAmong(logs, wanted) : undefined
  const report = costReport(await tally(logs, {...options, session}, prices), options.by)
  const warnings = [...ledgers.flatMap(({notes = []}) => notes), damageIn(logs) ?? []].flat()
  return {report, unreadable: ledgers.flatMap(({unreadable}) => unreadable), warnings}
}
