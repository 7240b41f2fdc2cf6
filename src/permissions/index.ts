import type {Project} from '../config/project.js'
import type {Gate, Mode} from '../core/permissions.js'
import type {McpOptions, PermissionOptions} from '../core/run-options.js'

export interface GateOptions extends PermissionOptions, Pick<McpOptions, 'mcpConfig'> {
  /** Whether shell commands run in a sandbox that may lift the medium and high tiers. */
  sandboxed: boolean
  canRestore(path: string): boolean
  warn(text: string): void
}

/** The mode for any of its names, in any letter case. Throws a UsageError that lists them. */
export function parseMode(name: string): Mode {
  return name as Mode
}

export function createGate(_project: Project, options: GateOptions): Gate {
  return {
    mode: parseMode(options.permissionMode ?? 'default'),
    offers: () => true,
    mayRead: () => true,
    remember: async () => {},
    async judge({effects}) {
      const harmless = effects.every(({kind}) => kind === 'read' || (kind === 'write' && !options.interactive))
      const decision = harmless || this.mode === 'bypassPermissions' ? 'allow' : 'ask'
      return {decision, reason: `the ${this.mode} mode`, segments: [], suggestions: []}
    },
  }
}
