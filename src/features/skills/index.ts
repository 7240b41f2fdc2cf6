import type {Feature} from '../../engine/registry.js'
import {skillsExtension} from './extension.js'

export const skills: Feature = {
  name: 'skills',
  commands: () => import('./commands.js'),
  join: ({project, warn}) => skillsExtension(project, warn),
}
