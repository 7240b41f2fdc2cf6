import type {Feature} from '../../engine/registry.js'
import {shellsOf} from './service.js'
import {shellTools} from './tools.js'

export {shellsOf}

export const shell: Feature = {
  name: 'shell',
  commands: () => import('./commands.js'),
  tools: shellTools,
  join: (conversation) => ({close: () => conversation.use(shellsOf).close()}),
}
