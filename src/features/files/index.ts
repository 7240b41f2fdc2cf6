import type {Feature} from '../../engine/registry.js'
import {offeredTo} from './stand-ins.js'
import {fileTools} from './tools.js'

export {locate, reading} from './locate.js'

export const files: Feature = {
  name: 'files',
  tools: fileTools,
  join: ({models}) => ({arrangeTools: async (tools) => offeredTo(models.choice.model, tools)}),
}
