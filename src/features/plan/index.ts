import type {Feature} from '../../engine/registry.js'

export const plan: Feature = {name: 'plan', commands: () => import('./commands.js')}
