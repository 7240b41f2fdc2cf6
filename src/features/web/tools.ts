import type {Project} from '../../config/project.js'
import {defineTool, type Tool} from '../../core/tool.js'
import {integer, object, STRING} from '../../core/tool-schema.js'
import {fetchEffect} from './addresses.js'

export function webTools(project: Project): Tool[] {
  return [
    defineTool<{url: string; offset?: number}>({
      name: 'web_fetch',
      description: 'Fetch a URL as Markdown or text.',
      schema: object({url: STRING}, {offset: integer(0)}),
      subject: ({url}) => url,
      effects: ({url}) => [fetchEffect(url)],
      run: async (input, context) => (await import('./fetch.js')).fetchPage(input, project.host.version, context),
    }),
    defineTool<{query: string}>({
      name: 'web_search',
      description: 'Search the web.',
      schema: object({query: STRING}),
      subject: ({query}) => query,
      effects: ({query}) => [{kind: 'web_search', query}],
      run: async ({query}, {signal}) => (await import('./search.js')).searchWeb(query, project, signal),
    }),
  ]
}
