import type {Feature} from '../../engine/registry.js'
import {searchTools} from './tools.js'

export const search: Feature = {name: 'search', tools: searchTools}
