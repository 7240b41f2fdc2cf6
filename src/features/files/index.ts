import type {Feature} from '../../engine/registry.js'
import {fileTools} from './tools.js'

export {locate, reading} from './locate.js'

export const files: Feature = {name: 'files', tools: fileTools}
