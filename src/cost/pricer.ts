import type {Project} from '../config/project.js'
import type {Pricer} from '../core/usage.js'

export function createPricer(_project: Project): Pricer {
  return async () => undefined
}
