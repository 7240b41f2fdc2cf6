import {formatCount, plural} from '../../core/text.js'
import {addUsage, formatUsd, NO_USAGE, promptTokens} from '../../core/usage.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {expectNoArguments} from '../../engine/commands/index.js'
import {loadHooks} from '../../engine/hooks/index.js'
import {upgradeNotice} from '../../platform/upgrade.js'
import {connectionsOf} from '../mcp/index.js'

export async function status({args, conversation}: SlashCall): Promise<SlashOutcome> {
  expectNoArguments('status', args)
  const {project, models, mode, session, budget} = conversation
  const {cwd, roots} = project.workspace
  const {costUsd, unpricedModels} = budget
  const paid = session.entries.filter((entry) => entry.type === 'usage')
  const usage = paid.map((entry) => entry.usage).reduce(addUsage, NO_USAGE)
  const servers = conversation
    .use(connectionsOf)
    .servers()
    .map(({name, status}) => `${name} (${status})`)
  const tools = await conversation.offeredTools()
  const cost = unpricedModels.size > 0 ? `no price for ${[...unpricedModels].join(', ')}` : formatUsd(costUsd)
  const tokens = `${formatCount(promptTokens(usage))} tokens in, ${formatCount(usage.output)} out`
  const rows: Record<string, string> = {
    Version: `cc ${project.host.version}, Node ${process.versions.node}, ${process.platform}`,
    Model: `${models.choice.model} (${models.choice.provider})`,
    Thinking: `${models.thinking.level ?? "the model's default"}, effort ${models.thinking.effort ?? 'auto'}`,
    Mode: mode + (project.safeMode ? ', safe mode' : ''),
    Folder: cwd + (project.trust.trusted ? '' : ' (not trusted)'),
    ...(roots.length > 1 && {'Also in': roots.slice(1).join(', ')}),
    Session: `${session.id}, ${plural(session.messages.length, 'message')}`,
    Context: `about ${formatCount(session.branch.contextTokens)} tokens`,
    Usage: `${plural(paid.length, 'request')}, ${tokens}`,
    'Run cost': cost,
    Tools: `${tools.length}, with ${plural(loadHooks(project).hooks.length, 'hook')}`,
    MCP: servers.join(', ') || 'no servers',
  }
  const lines = Object.entries(rows).map(([label, value]) => `${`${label}:`.padEnd(11)}${value}`)
  return {text: [...lines, upgradeNotice(project.host)].filter(Boolean).join('\n')}
}
