import type {Feature} from '../../engine/registry.js'

export const display: Feature = {name: 'display', commands: () => import('./commands.js')}
