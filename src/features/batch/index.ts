import type {Feature} from '../../engine/registry.js'

export const batch: Feature = {name: 'batch', commands: () => import('./commands.js')}
