import type {Conversation} from '../../engine/conversation.js'
import {findGitRoot, inMainWorkTree} from '../../platform/git.js'
import {isInside} from '../../platform/paths.js'
import {planMove} from '../folders/index.js'
import {isolate} from './isolation.js'
import {worktreeOf} from './sessions.js'
import {leaveWorktree, visitOf} from './visit.js'

function repositoryOf(folder: string): string {
  const root = findGitRoot(folder)
  return inMainWorkTree(root ?? folder, root)
}

/**
 * Goes on with a stored session, in its worktree if it has one. A session that has none goes on where the conversation
 * was before it entered one. Resolves with what to tell the user.
 */
export async function resumeInPlace(conversation: Conversation, idPrefix: string): Promise<string[]> {
  const {project, session, sessions} = conversation
  const {host, workspace} = project
  if (session.id.startsWith(idPrefix)) return []
  const stored = sessions.find(idPrefix)
  const visit = conversation.use(visitOf)
  const wanted = worktreeOf(host, stored)?.worktree.path
  if (wanted ? isInside(wanted, workspace.cwd) : !visit.current) {
    await conversation.resumeSession(stored.id)
    return []
  }

  const notes: string[] = []
  const from = visit.current?.from ?? workspace.cwd
  const options = {...conversation.options, ...project.options, cwd: from, resume: stored.id}
  const request = {fresh: false, warn: (text: string) => notes.push(text)}
  const isolation = await isolate({host, registry: project.catalog}, options, request)
  try {
    const to = isolation?.options.cwd ?? from
    const move = planMove(project, to, {keepsTrust: repositoryOf(to) === repositoryOf(workspace.cwd)})
    await conversation.resumeSession(stored.id)
    notes.push(...move())
  } catch (error) {
    await isolation?.finish()
    throw error
  }
  const left = await leaveWorktree(conversation)
  visit.current = isolation && {from, isolation}
  return [...(left ? [left] : []), ...notes]
}
