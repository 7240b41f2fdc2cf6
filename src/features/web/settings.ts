import {defineSetting, TEXT} from '../../core/setting.js'

const OPTIONS = {
  type: 'object',
  properties: {
    provider: TEXT,
    apiKey: TEXT,
    tavilyApiKey: TEXT,
    braveApiKey: TEXT,
    bochaApiKey: TEXT,
    qianfanApiKey: TEXT,
    baseUrl: TEXT,
    instanceUrl: TEXT,
    maxResults: {type: 'integer', minimum: 1},
  },
  additionalProperties: false,
} as const

export const WEB_SEARCH = defineSetting({
  key: 'webSearch',
  section: 'The conversation',
  schema: {anyOf: [TEXT, OPTIONS]},
  expected: 'the name of a back end, or an object such as {"provider": "brave", "maxResults": 5}',
  readerChecks: true,
  defaultText: '`auto`',
  description: 'The back end of `web_search`, and its key; see [the web](web.md)',
})
