import type {Feature} from '../../engine/registry.js'
import type {isolate} from './isolation.js'
import type {resumeInPlace} from './resume.js'
import {LINKED_FOLDERS} from './settings.js'
import {leaveWorktree} from './visit.js'

export {changesIn, startOf} from './changes.js'
export {setupFlag} from './flags.js'
export {startingFolderOf} from './sessions.js'
export {describeKept} from './visit.js'
export {isUnchanged} from './work.js'
export {baseCommit, repositoryAround, type Worktree} from './worktree.js'

/** An ordinary run loads no more of this folder. */
export const enterWorktree: typeof isolate = async (setup, options, request) =>
  request.fresh || options.continue || options.resume !== undefined
    ? (await import('./isolation.js')).isolate(setup, options, request)
    : undefined

export const resumeSession: typeof resumeInPlace = async (conversation, idPrefix) =>
  (await import('./resume.js')).resumeInPlace(conversation, idPrefix)

export const worktrees: Feature = {
  name: 'worktrees',
  settings: [LINKED_FOLDERS],
  join: (conversation) => ({
    async close() {
      const kept = await leaveWorktree(conversation)
      if (kept) conversation.warn(kept)
    },
  }),
  commands: () => import('./commands.js'),
}
