import type {Choice} from '../../core/approver.js'
import {oneLine, plural} from '../../core/text.js'
import {formatCost} from '../../core/usage.js'
import type {Conversation} from '../../engine/conversation.js'
import {createPricer} from '../../engine/pricing/index.js'
import {costOf, summarizeSession} from './catalog.js'

const MAX_OFFERED = 200
const UNITS: [name: string, ms: number][] = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
]

function ageOf(time: Date): string {
  const ms = Date.now() - time.getTime()
  const [unit, size] = UNITS.find(([, least]) => ms >= least) ?? []
  return size ? `${Math.floor(ms / size)}${unit} ago` : 'just now'
}

/** This project's other sessions, newest first, as choices for a searchable list. */
export async function sessionsToPick({sessions, session, project}: Conversation): Promise<(Choice & {id: string})[]> {
  const price = createPricer(project)
  const others = sessions.list('project').filter(({id}) => id !== session.id)
  return Promise.all(
    others.slice(0, MAX_OFFERED).map(async (stored) => {
      const summary = summarizeSession(stored)
      const {id, name, title, branch, prompts, lastReply} = summary
      const cost = await costOf(summary, price)
      const facts = [ageOf(stored.stats.mtime), branch, formatCost(cost)]
      return {
        id,
        label: [id.slice(0, 8), ...facts, oneLine(name ?? title, 200)].filter(Boolean).join(' · '),
        description: `❯ ${oneLine(title, 200)}\n● ${oneLine(lastReply || '(no reply)', 240)}\n${plural(prompts, 'prompt')}`,
      }
    }),
  )
}
