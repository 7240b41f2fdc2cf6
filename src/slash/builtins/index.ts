import {PLUGIN_COMMANDS} from '../../cli/plugins/slash.js'
import type {BuiltIn, SlashCommand} from '../../engine/commands/types.js'
import {AGENT_COMMANDS} from './agents.js'
import {COMPACTION_COMMANDS} from './compaction.js'
import {CONNECTION_COMMANDS} from './connections.js'
import {CONVERSATION_COMMANDS} from './conversation.js'
import {MEMORY_COMMANDS} from './memory.js'
import {MODEL_COMMANDS} from './model.js'
import {PLANNING_COMMANDS} from './planning.js'
import {TERMINAL_COMMANDS} from './terminal.js'
import {UNDO_COMMANDS} from './undo.js'
import {WORKSPACE_COMMANDS} from './workspace.js'

const GROUPS: BuiltIn[][] = [
  CONVERSATION_COMMANDS,
  UNDO_COMMANDS,
  MODEL_COMMANDS,
  WORKSPACE_COMMANDS,
  COMPACTION_COMMANDS,
  MEMORY_COMMANDS,
  TERMINAL_COMMANDS,
  CONNECTION_COMMANDS,
  PLUGIN_COMMANDS,
  PLANNING_COMMANDS,
  AGENT_COMMANDS,
]

export function builtInCommands(): SlashCommand[] {
  return GROUPS.flat().map((command) => ({...command, source: 'builtin'}))
}
