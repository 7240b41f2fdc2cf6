import type {Feature} from '../../engine/registry.js'
import {outputStyleExtension} from './styles.js'

export const outputStyles: Feature = {
  name: 'output-styles',
  commands: () => import('./commands.js'),
  join: ({project, options}) => outputStyleExtension(project, options.outputStyle),
}
