import path from 'node:path'
import {messageOf} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import type {RunOptions} from '../../core/run-options.js'
import {SessionStore} from '../../engine/sessions/index.js'
import {resolveLinks} from '../../platform/files.js'
import {findGitRoot} from '../../platform/git.js'
import {resolveTyped} from '../../platform/paths.js'
import {createWorktree} from './worktree.js'

export interface Isolation {
  options: RunOptions
  /** Removes the worktree if nothing changed, and otherwise names it. Never rejects. */
  finish(warn: (text: string) => void): Promise<{path: string; branch: string} | undefined>
}

/** A fresh worktree has no sessions, so --continue means the last one where it was typed. */
function sessionToResume({places}: Host, options: RunOptions): string | undefined {
  if (!options.continue) return options.resume
  const cwd = resolveLinks(options.cwd)
  return new SessionStore(places, {cwd, gitRoot: findGitRoot(cwd)}).latest()?.id
}

/** Moves a run into a fresh worktree. Paths that the user typed still mean what they meant where they typed them. */
export async function isolate(host: Host, options: RunOptions, label?: string): Promise<Isolation> {
  const worktree = await createWorktree(host, options.cwd, label)
  const pinned = (typed: string): string =>
    typed.trimStart().startsWith('{') ? typed : resolveTyped(typed, path.resolve(options.cwd), host.places.home)
  const pinnedIf = (typed: string | undefined): string | undefined => (typed === undefined ? undefined : pinned(typed))
  return {
    options: {
      ...options,
      cwd: worktree.cwd,
      resume: sessionToResume(host, options),
      addDirs: options.addDirs?.map(pinned),
      mcpConfig: options.mcpConfig?.map(pinned),
      settings: pinnedIf(options.settings),
      fake: pinnedIf(options.fake),
      record: pinnedIf(options.record),
    },
    async finish(warn) {
      const removed = await worktree.removeIfUnchanged().catch((error: unknown) => {
        warn(`The worktree was kept: ${messageOf(error)}`)
        return false
      })
      return removed ? undefined : {path: worktree.path, branch: worktree.branch}
    },
  }
}
