import type {Feature} from '../../engine/registry.js'
import {WEB_SEARCH} from './settings.js'
import {webTools} from './tools.js'

export const web: Feature = {name: 'web', settings: [WEB_SEARCH], tools: webTools}
