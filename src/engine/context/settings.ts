import {defineSetting} from '../../core/setting.js'

export const AUTO_COMPACT = defineSetting({
  key: 'autoCompact',
  section: 'The conversation',
  schema: {enum: [true, false, 'offline']},
  expected: 'true, false or "offline"',
  default: true,
  description:
    '`false` [compacts](compaction.md) only when asked, or when the provider refuses a request as too long. `"offline"` never pays for a hand-off note',
})
