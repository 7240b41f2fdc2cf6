import type {Interfaces} from '@oclif/core'
import type {Setup} from '../engine/open.js'
import {Registry} from '../engine/registry.js'
import {FEATURES} from '../features/index.js'
import {hostOf} from './oclif.js'

/** The engine's set-up for this process and its plugins. */
export function setupOf(config: Interfaces.Config): Setup {
  return {
    host: hostOf(config),
    registry: new Registry(FEATURES),
    async openCommands(conversation) {
      const {project, warn} = conversation
      return (await import('../engine/commands/table.js')).openSlashTable({config, project, conversation, warn})
    },
  }
}
