import type {Feature} from '../../engine/registry.js'
import {searchSessionsTool} from './tools.js'

export const sessions: Feature = {
  name: 'sessions',
  commands: () => import('./commands.js'),
  tools: [searchSessionsTool],
}
