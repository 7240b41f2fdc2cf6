import type {Project} from '../config/project.js'

export interface Runtime {
  readonly project: Project
}
