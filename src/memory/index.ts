import type {Project} from '../config/project.js'
import type {Extension} from '../core/extension.js'

export function memoryExtension(
  _project: Project,
  _mayRead: (path: string) => boolean,
  _warn: (text: string) => void,
): Extension {
  return {}
}
