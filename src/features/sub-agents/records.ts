import {formatDuration} from '../../core/duration.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import type {SubAgentRecord} from '../../engine/agent/index.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'

function describe(records: readonly SubAgentRecord[]): string {
  if (records.length === 0) return 'No sub-agent has run in this session. /agents lists the kinds.'
  const count = (...statuses: string[]): number => records.filter(({status}) => statuses.includes(status)).length
  const rows = records.map(({type, status, startedAt, endedAt = Date.now(), depth, prompt}) => [
    '  '.repeat(depth - 1) + type,
    status === 'success' ? 'done' : status.replaceAll('_', ' '),
    formatDuration(endedAt - startedAt),
    oneLine(prompt, 50),
  ])
  const stopped = records.length - count('running', 'success')
  return `${formatTable(rows, [2])}\n${count('running')} running, ${count('success')} done, ${stopped} stopped short`
}

export const listSubAgents = ({conversation}: SlashCall): SlashOutcome => ({text: describe(conversation.subAgents)})
