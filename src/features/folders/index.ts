import type {Feature} from '../../engine/registry.js'

export const folders: Feature = {name: 'folders', commands: () => import('./commands.js')}
