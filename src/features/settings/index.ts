import type {Feature} from '../../engine/registry.js'

export const settings: Feature = {name: 'settings', commands: () => import('./commands.js')}
