import {defineSetting} from '../../core/setting.js'

export const PRICING = defineSetting({
  key: 'llm.pricing',
  section: 'Models',
  schema: {type: 'object'},
  expected: 'an object with a price for each model',
  merge: 'each',
  description: 'Your own [prices](cost.md#prices)',
})
