import type {Feature} from '../../engine/registry.js'

export const doctor: Feature = {name: 'doctor', commands: () => import('./commands.js')}
