import type {Feature} from '../../engine/registry.js'
import {agentTypesExtension} from './listing.js'
import {spawnSubAgent} from './tools.js'

export const subAgents: Feature = {
  name: 'sub-agents',
  commands: () => import('./commands.js'),
  tools: [spawnSubAgent],
  join: ({project, warn}) => agentTypesExtension(project, warn),
}
