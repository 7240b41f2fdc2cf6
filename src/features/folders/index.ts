import type {Feature} from '../../engine/registry.js'

export {planMove} from './folders.js'

export const folders: Feature = {name: 'folders', commands: () => import('./commands.js')}
