import type {Project} from '../config/project.js'
import type {Extension} from '../core/extension.js'

export function skillsExtension(_project: Project, _warn: (text: string) => void): Extension {
  return {}
}
