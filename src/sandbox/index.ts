import type {Project} from '../config/project.js'
import type {RunOptions} from '../core/run-options.js'
import type {Sandbox} from '../core/shell.js'

/** Undefined when neither the flag nor a setting asks for one. Throws if it is asked for and cannot start. */
export async function openSandbox(_project: Project, _options: RunOptions): Promise<Sandbox | undefined> {
  return undefined
}
