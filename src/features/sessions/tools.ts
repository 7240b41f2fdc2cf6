import {defineTool, type Tool} from '../../core/tool.js'
import {object, STRING} from '../../core/tool-schema.js'
import type {StoredSession} from '../../engine/sessions/store.js'

export function searchSessionsTool(earlierSessions: () => StoredSession[]): Tool {
  return defineTool<{query: string}>({
    name: 'search_sessions',
    description: "Search this project's earlier conversations by keywords.",
    schema: object({query: STRING}),
    effects: () => [],
    subject: ({query}) => query,
    async run({query}, {emit}) {
      const {hitsText, searchSessions} = await import('./search.js')
      const warn = (text: string): void => emit({type: 'warning', text})
      const hits = searchSessions(earlierSessions(), query, {limit: 8, excerptLength: 600, warn})
      return {text: hitsText(hits) || 'No earlier conversation matches. Try other words.'}
    },
  })
}
