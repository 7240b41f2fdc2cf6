import path from 'node:path'
import type {Env} from '../../core/host.js'
import {currentBranch, git, gitFolderOf, operationIn, readGitFile} from '../../platform/git.js'

/** The longest that a prompt waits for git. What is not known by then is left for the model to ask. */
const GIT_WAIT_MS = 400
const RECENT_COMMITS = 5
const MAX_STATUS_BYTES = 1024 * 1024

export interface GitState {
  branch: string | undefined
  operation: string | undefined
  /** Undefined when git did not say. Paths are absolute, and `code` is that of `git status --short`. */
  changes: {code: string; file: string; isFolder: boolean}[] | undefined
  commits: string[]
}

function textIn(...parts: string[]): string {
  try {
    return readGitFile(path.join(...parts)).trim()
  } catch {
    return ''
  }
}

/** `git status` runs a repository's own filters, and a folder from a stranger may come with some. */
function mayRunPrograms(gitFolder: string): boolean {
  const common = path.resolve(gitFolder, textIn(gitFolder, 'commondir'))
  return /\[\s*(filter|include)/i.test(textIn(common, 'config') + textIn(gitFolder, 'config.worktree'))
}

function detachedHead(gitFolder: string): string | undefined {
  const head = textIn(gitFolder, 'HEAD')
  return /^[\da-f]{40,}$/.test(head) ? `none (HEAD is detached at ${head.slice(0, 7)})` : undefined
}

/** Never rejects. It writes nothing, takes no lock, and runs no program that the repository names. */
export async function readGitState(root: string, env: Env): Promise<GitState> {
  const gitFolder = gitFolderOf(root)
  const ask = (...args: string[]): Promise<string | undefined> =>
    git(args, {
      cwd: root,
      env: {...env, GIT_OPTIONAL_LOCKS: '0', GIT_ALLOW_PROTOCOL: ''},
      config: ['core.fsmonitor=false', 'log.showSignature=false'],
      timeoutMs: GIT_WAIT_MS,
      reapAfterMs: 2 * GIT_WAIT_MS,
      maxBytes: MAX_STATUS_BYTES,
    }).catch(() => undefined)
  const [status, log] = await Promise.all([
    mayRunPrograms(gitFolder)
      ? undefined
      : ask('status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', '--ignore-submodules=dirty'),
    ask('log', `-${RECENT_COMMITS}`, '--format=%h %s'),
  ])
  const named = currentBranch(root) ?? detachedHead(gitFolder)
  return {
    branch: named ?? ((await ask('branch', '--show-current')) || undefined),
    operation: operationIn(gitFolder),
    changes: status
      ?.split('\0')
      .filter(Boolean)
      .map((row) => ({
        code: row.slice(0, 2).trim(),
        file: path.resolve(root, row.slice(3)),
        isFolder: row.endsWith('/'),
      })),
    commits: log ? log.split('\n') : [],
  }
}
