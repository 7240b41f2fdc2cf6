import {defineSetting, SWITCH} from '../../core/setting.js'

export const AUTO_COMPACT = defineSetting({
  key: 'autoCompact',
  section: 'The conversation',
  schema: SWITCH,
  default: true,
  description: '`false` [compacts](compaction.md) only when asked, or when the provider refuses a request as too long',
})
