import type {Feature} from '../../engine/registry.js'

export const cost: Feature = {name: 'cost', commands: () => import('./commands.js')}
