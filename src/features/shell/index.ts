import type {Feature} from '../../engine/registry.js'
import {shellsOf} from './service.js'
import {shellTools} from './tools.js'

export {shellsOf}

export const shell: Feature = {
  name: 'shell',
  commands: () => import('./commands.js'),
  tools: (conversation) => shellTools(() => conversation.use(shellsOf).open()),
  join: (conversation) => ({close: () => conversation.use(shellsOf).close()}),
}
