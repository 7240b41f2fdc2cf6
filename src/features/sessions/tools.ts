import {object, STRING} from '../../core/tool-schema.js'
import {featureTool} from '../../engine/registry.js'

export const searchSessionsTool = featureTool({
  name: 'search_sessions',
  description: "Search this project's earlier conversations by keywords.",
  summary: "Searches this project's other [sessions](sessions.md#search)",
  schema: object({query: STRING}),
  effects: () => [],
  subject: ({query}) => query,
  async run({query}, {conversation, emit}) {
    const {hitsText, searchSessions} = await import('./search.js')
    const warn = (text: string): void => emit({type: 'warning', text})
    const earlier = conversation.sessions.list('project').filter(({id}) => id !== conversation.session.id)
    const hits = searchSessions(earlier, query, {limit: 8, excerptLength: 600, warn})
    return {text: hitsText(hits) || 'No earlier conversation matches. Try other words.'}
  },
})
