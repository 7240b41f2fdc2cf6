import type {Feature} from '../../engine/registry.js'

export const loop: Feature = {name: 'loop', commands: () => import('./commands.js')}
