import type {Conversation, Service} from '../../engine/conversation.js'
import type {Isolation} from './isolation.js'

/** The worktree that `/resume` took a conversation into, and the folder that it came from. */
export const visitOf: Service<{current?: {from: string; isolation: Isolation}}> = () => ({})

export const describeKept = ({path, branch}: {path: string; branch: string}): string =>
  `The changes are in ${path}, on the branch ${branch}.`

/** Lets go of that worktree, and says where its changes are. */
export async function leaveWorktree(conversation: Conversation): Promise<string | undefined> {
  const visit = conversation.use(visitOf)
  const kept = await visit.current?.isolation.finish()
  visit.current = undefined
  return kept && describeKept(kept)
}
