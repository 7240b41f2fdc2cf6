import type {Feature} from '../../engine/registry.js'

export const undo: Feature = {name: 'undo', commands: () => import('./commands.js')}
