import type {Feature} from '../../engine/registry.js'

export const models: Feature = {name: 'models', commands: () => import('./commands.js')}
