import type {Feature} from '../../engine/registry.js'
import {webTools} from './tools.js'

export const web: Feature = {name: 'web', tools: webTools}
