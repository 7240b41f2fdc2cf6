import type {Feature} from '../../engine/registry.js'
import {STARTING_STYLE} from './settings.js'
import {outputStyleExtension} from './styles.js'

export const outputStyles: Feature = {
  name: 'output-styles',
  commands: () => import('./commands.js'),
  settings: [STARTING_STYLE],
  join: ({project, options}) => outputStyleExtension(project, options.outputStyle),
}
