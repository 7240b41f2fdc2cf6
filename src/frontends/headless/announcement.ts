import type {JsonObject} from '../../core/json.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {listAgentTypes} from '../../engine/agent/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {connectionsOf} from '../../features/mcp/index.js'

/** The first line of stream-json. */
export async function announcementOf(
  conversation: Conversation,
  signal: AbortSignal,
  claudeTools?: ToolIndex,
): Promise<JsonObject> {
  const {project, models, mode} = conversation
  const offered = await conversation.offeredTools(signal)
  const commands = (await conversation.commands()).list()
  return {
    type: 'system',
    subtype: 'init',
    cwd: project.workspace.cwd,
    provider: models.choice.provider,
    model: models.choice.model,
    permissionMode: mode,
    tools: [...new Set(offered.map(({name}) => claudeTools?.claudeNameOf(name) ?? name))],
    agents: listAgentTypes(project).types.map(({name}) => name),
    mcp_servers: conversation.use(connectionsOf).servers(),
    slash_commands: commands.flatMap(({name, hidden, terminalOnly}) => (hidden || terminalOnly ? [] : [name])),
    plugins: project.bundles.flatMap(({plugin, root, id, forRun}) => (id || forRun ? {name: plugin, path: root} : [])),
    version: project.host.version,
  }
}
