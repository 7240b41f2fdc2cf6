import type {Feature} from '../../engine/registry.js'
import {agentTypesExtension} from './listing.js'
import {spawnSubAgentTool} from './tools.js'

export const subAgents: Feature = {
  name: 'sub-agents',
  commands: () => import('./commands.js'),
  tools: () => [spawnSubAgentTool((task, context) => context.runSubAgent(task))],
  join: ({project, warn}) => agentTypesExtension(project, warn),
}
