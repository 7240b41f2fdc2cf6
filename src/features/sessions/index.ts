import type {Feature} from '../../engine/registry.js'
import {searchSessionsTool} from './tools.js'

export const sessions: Feature = {
  name: 'sessions',
  commands: () => import('./commands.js'),
  tools: (conversation) => [
    searchSessionsTool(() => conversation.sessions.list('project').filter(({id}) => id !== conversation.session.id)),
  ],
}
