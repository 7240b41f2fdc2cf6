import {messageOf} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {plural} from '../../core/text.js'
import {leftSection, unnamedSection} from '../../engine/checkpoints/index.js'
import type {Conversation} from '../../engine/conversation.js'
import {git} from '../../platform/git.js'
import {isInside} from '../../platform/paths.js'
import {worktreesFolder} from '../../platform/worktree-folders.js'
import {endBackgroundCommands} from '../undo/index.js'
import type {RunResult} from './result.js'

type Rollback = NonNullable<RunResult['rollback']>

/** Each checkout numbers its own checkpoints, and a worktree in which nothing went back is about to be removed. */
function attemptLines({checkpoint, restored}: Rollback, worktree: string | undefined): string[] {
  if (!checkpoint || (worktree && restored.length === 0)) return []
  const where = worktree ? ` of the worktree ${worktree}` : ''
  const how = worktree ? '. Run this there:' : ':'
  return [`Checkpoint ${checkpoint}${where} holds the undone attempt${how} cc checkpoint restore ${checkpoint}`]
}

function describe(rollback: Rollback, worktree: string | undefined): string[] {
  const {restored, skipped, unnamed, left, git, checkpoint, commits_left, error} = rollback
  const explained = new Set(left.map(({path}) => path))
  const shared = skipped.filter((file) => !explained.has(file))
  return [
    error
      ? `The rollback failed, so the run's changes may still be there: ${error}`
      : `Rolled back ${plural(restored.length, 'file')}.`,
    ...(shared.length > 0 ? [`Not rolled back, since they changed again outside the run: ${shared.join(', ')}`] : []),
    ...(left.length > 0 ? [leftSection(left).join('\n')] : []),
    ...(unnamed.length > 0 ? [unnamedSection(unnamed, checkpoint).join('\n')] : []),
    ...git,
    ...commits_left.map((commit) => `A rollback leaves history alone, so this commit remains: ${commit}`),
    ...attemptLines(rollback, worktree),
  ]
}

/** Notes where history stands, and returns the function that undoes the run and says what it left. */
export async function prepareRollback(conversation: Conversation): Promise<(channel: Channel) => Promise<Rollback>> {
  const {project, checkpoints} = conversation
  const {cwd, gitRoot} = project.workspace
  const ask = async (args: string[], input?: string): Promise<string[]> =>
    gitRoot ? (await git(args, {cwd, env: project.env, input}).catch(() => '')).split('\n').filter(Boolean) : []
  const tips = async (): Promise<string[]> => [
    ...(await ask(['rev-parse', '--branches'])),
    ...(await ask(['rev-parse', '--verify', '-q', 'HEAD'])),
  ]
  const before = await tips()
  const worktree = isInside(worktreesFolder(project.host.places), cwd) ? gitRoot : undefined

  return async (channel) => {
    for (const command of await endBackgroundCommands(conversation))
      channel.emit({type: 'notice', text: `Ended the background command ${command}.`})
    const range = [...(await tips()), ...before.map((tip) => `^${tip}`)]
    const commits = range.length > 0 ? await ask(['log', '--format=%H %s', '--stdin'], `${range.join('\n')}\n`) : []
    const undone = await checkpoints.undoRun().catch((error: unknown) => ({
      restored: [],
      skipped: [],
      unnamed: [],
      left: [],
      git: [],
      checkpoint: null,
      error: messageOf(error),
    }))
    const rollback = {...undone, commits_left: commits}
    for (const text of describe(rollback, worktree)) channel.emit({type: 'notice', text})
    return rollback
  }
}
