import type {Interfaces} from '@oclif/core'
import type {Project} from '../config/project.js'
import {UsageError} from '../core/errors.js'
import type {Connections} from '../mcp/index.js'
import type {SlashTable} from './types.js'

export interface SlashSources {
  config: Interfaces.Config
  project: Project
  connections?: Connections
  warn(text: string): void
}

export function openSlashTable(_sources: SlashSources): SlashTable {
  return {
    list: () => [],
    find: () => undefined,
    isCommand: (line) => /^\/[^\s/]*(\s|$)/.test(line),
    run: async (line) => {
      throw new UsageError(`Unknown command ${line}. Type /help for the list.`)
    },
    complete: async () => [],
    reload: async () => {},
  }
}
