import type {Feature} from '../../engine/registry.js'

export const help: Feature = {name: 'help', commands: () => import('./commands.js')}
