import type {Feature} from '../../engine/registry.js'

export const sideQuestions: Feature = {name: 'side-questions', commands: () => import('./commands.js')}
