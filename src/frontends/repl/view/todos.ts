import {oneLine} from '../../../core/text.js'
import type {Todo} from '../../../core/tool.js'
import {clean} from './clean.js'
import type {Look} from './rows.js'

/** The todos that are still open, in at most `limit` rows. */
export function todoRows(todos: readonly Todo[], limit: number, {theme}: Look): string[] {
  const open = todos.filter(({status}) => status !== 'completed')
  if (open.length === 0 || limit < 2) return []
  const shown = open.slice(0, limit - 1)
  const more = open.length > shown.length ? ` · ${open.length - shown.length} more in /todos` : ''
  return [
    ...shown.map(({status, content}) => {
      const text = clean(oneLine(content, 200))
      return status === 'in_progress' ? `  ${theme.accent('▸')} ${text}` : theme.dim(`  ☐ ${text}`)
    }),
    theme.dim(`  ${todos.length - open.length} of ${todos.length} done${more}`),
  ]
}
