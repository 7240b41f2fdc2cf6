import type {Connections} from '../../mcp/index.js'
import type {SlashCommand} from '../types.js'

/** The prompts of the servers that are connected now. */
export function mcpPromptCommands(_connections: Connections): SlashCommand[] {
  return []
}
