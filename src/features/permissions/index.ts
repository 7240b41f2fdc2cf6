import type {Feature} from '../../engine/registry.js'

export const permissions: Feature = {name: 'permissions', commands: () => import('./commands.js')}
