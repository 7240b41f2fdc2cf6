import {defineSetting} from '../../core/setting.js'

export const MAX_STORE_MIB = defineSetting({
  key: 'checkpoints.maxSizeMiB',
  section: 'The conversation',
  schema: {type: 'integer', minimum: 1},
  expected: 'a whole number of MiB, at least 1',
  default: 2048,
  description: "The disk space for a repository's [checkpoints](checkpoint-store.md#the-size-cap); the oldest go first",
})
