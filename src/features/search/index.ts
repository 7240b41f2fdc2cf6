import type {Feature} from '../../engine/registry.js'
import {locatorOf} from '../files/index.js'
import {searchTools} from './tools.js'

export const search: Feature = {name: 'search', tools: (conversation) => searchTools(conversation.use(locatorOf))}
