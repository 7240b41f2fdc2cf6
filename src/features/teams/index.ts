import type {Feature} from '../../engine/registry.js'

export const teams: Feature = {name: 'teams', commands: () => import('./commands.js')}
