import type {Feature} from '../../engine/registry.js'

export const hooks: Feature = {name: 'hooks', commands: () => import('./commands.js')}
