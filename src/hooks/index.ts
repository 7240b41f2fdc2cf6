import type {Project} from '../config/project.js'
import type {Hooks} from '../core/hooks.js'

export function createHooks(_project: Project, _warn: (text: string) => void): Hooks {
  return {run: async () => ({context: [], warnings: []})}
}
