import type {Project} from '../../config/project.js'
import type {ProjectOptions} from '../../core/run-options.js'
import type {CommandContext} from '../../engine/commands/index.js'

export interface SourceFlags {
  settings?: string
  trust?: boolean
  json?: boolean
}

/** The project as a run would see it, with a warning if that is less than its files say. */
export function openAsRun(call: CommandContext, options?: Partial<ProjectOptions>): Project {
  const project = call.openProject(options)
  const {withheld} = project.trust
  if (withheld.length > 0)
    call.warn(`This project is not trusted, so these are ignored: ${withheld.join('; ')}. Run "cc trust".`)
  return project
}
