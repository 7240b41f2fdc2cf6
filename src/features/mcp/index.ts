import type {Feature} from '../../engine/registry.js'
import {connectionsOf} from './connections.js'

export {connectionsOf}

export const mcp: Feature = {name: 'mcp', join: (conversation) => conversation.use(connectionsOf)}
