import type {Feature} from '../../engine/registry.js'

export const compaction: Feature = {name: 'compaction', commands: () => import('./commands.js')}
