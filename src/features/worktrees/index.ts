import type {Feature} from '../../engine/registry.js'
import type {isolate} from './isolation.js'
import {LINKED_FOLDERS} from './settings.js'

export {changesIn, startOf} from './changes.js'
export {setupFlag} from './flags.js'
export {isUnchanged} from './work.js'
export {baseCommit, repositoryAround, type Worktree} from './worktree.js'

/** An ordinary run loads no more of this folder. */
export const enterWorktree: typeof isolate = async (setup, options, request) =>
  request.fresh || options.continue || options.resume !== undefined
    ? (await import('./isolation.js')).isolate(setup, options, request)
    : undefined

export const worktrees: Feature = {
  name: 'worktrees',
  settings: [LINKED_FOLDERS],
  commands: () => import('./commands.js'),
}
