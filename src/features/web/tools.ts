import {integer, object, STRING} from '../../core/tool-schema.js'
import {featureTool} from '../../engine/registry.js'
import {fetchEffect} from './addresses.js'

const webFetch = featureTool({
  name: 'web_fetch',
  description: 'Fetch a URL as Markdown or text.',
  summary: 'Reads a page from [the web](web.md)',
  schema: object({url: STRING}, {offset: integer(0)}),
  family: 'fetch',
  sample: {url: 'https://example.com/'},
  subject: ({url}) => url,
  effects: ({url}) => [fetchEffect(url)],
  run: async (input, context) =>
    (await import('./fetch.js')).fetchPage(input, context.conversation.project.host.version, context),
})

const webSearch = featureTool({
  name: 'web_search',
  description: 'Search the web.',
  summary: 'Searches [the web](web.md)',
  schema: object({query: STRING}),
  family: 'search',
  sample: {query: 'hello'},
  subject: ({query}) => query,
  effects: ({query}) => [{kind: 'web_search', query}],
  run: async ({query}, {conversation, signal}) =>
    (await import('./search.js')).searchWeb(query, conversation.project, signal),
})

export const webTools = [webFetch, webSearch]
