import {stricterMode} from '../../core/permissions.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {toolNameIn} from '../../core/tool-names.js'
import {type ModelChoice, modelNamed} from '../providers/choice.js'
import type {AgentType} from './agent-types.js'
import {TurnLimit} from './budget.js'
import type {Role} from './role.js'

/** A role under a type's limits. It never gains a tool, a mode or a turn by this. */
export function narrowedTo(type: AgentType, role: Role, choice: ModelChoice, tools: ToolIndex): Role {
  const names = (entries: string[], tool: string): boolean =>
    entries.some((entry) => tools.names(toolNameIn(entry), tool))
  const {ceiling} = role.scope
  return {
    ...role,
    model: type.model === undefined ? role.model : modelNamed({...choice, model: role.model}, type.model),
    thinking: type.effort ? {...role.thinking, effort: type.effort} : role.thinking,
    turns: new TurnLimit(type.maxTurns, role.turns),
    scope: {...role.scope, ceiling: type.ceiling ? stricterMode(type.ceiling, ceiling) : ceiling},
    flags: {...role.flags, systemPrompt: type.instructions ?? role.flags.systemPrompt},
    hooks: [...(role.hooks ?? []), ...(type.hooks ?? [])],
    mayUse: (tool) => role.mayUse(tool) && names(type.tools ?? ['*'], tool) && !names(type.disallowedTools ?? [], tool),
  }
}
