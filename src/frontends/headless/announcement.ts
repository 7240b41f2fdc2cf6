import type {JsonObject} from '../../core/json.js'
import type {Conversation} from '../../engine/conversation.js'
import {connectionsOf} from '../../features/mcp/index.js'

/** The first line of stream-json. */
export async function announcementOf(conversation: Conversation, signal: AbortSignal): Promise<JsonObject> {
  const {project, models, mode} = conversation
  const tools = (await conversation.offeredTools(signal)).map(({name}) => name)
  const commands = (await conversation.commands()).list()
  return {
    type: 'system',
    subtype: 'init',
    cwd: project.workspace.cwd,
    provider: models.choice.provider,
    model: models.choice.model,
    permissionMode: mode,
    tools,
    mcp_servers: conversation.use(connectionsOf).servers(),
    slash_commands: commands.flatMap(({name, hidden, terminalOnly}) => (hidden || terminalOnly ? [] : [name])),
    version: project.host.version,
  }
}
