import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import type {Places, Workspace} from '../../core/host.js'
import {listFolder, readUserFile, statOf} from '../../platform/files.js'
import {folderKey} from '../../platform/paths.js'
import {worktreesFolderOf} from '../../platform/worktree-folders.js'

const EXTENSION = '.jsonl'
/** Holds the id of a project's last session, so that --continue lists no folder. */
const LATEST = 'latest'
const DELETED = 'deleted'

export interface StoredSession {
  id: string
  file: string
}

export type ListedSession = StoredSession & {stats: fs.Stats}

export function markLatest({id, file}: StoredSession): void {
  fs.writeFileSync(path.join(path.dirname(file), LATEST), id, {mode: 0o600})
}

/** Where a session keeps the logs of its sub-agents. */
export function subAgentFolder(file: string): string {
  return file.slice(0, -EXTENSION.length)
}

/** Where a session's usage is kept once the session is deleted. */
export function receiptFile(file: string): string {
  return path.join(path.dirname(file), DELETED, path.basename(file))
}

/** Where the terms of a folder's sessions are kept for searching. */
export function searchIndexFile(folder: string): string {
  return path.join(folder, 'search-index.json')
}

function sessionsIn(folder: string): StoredSession[] {
  return listFolder(folder)
    .filter(({name}) => name.endsWith(EXTENSION))
    .map(({name}) => ({id: name.slice(0, -EXTENSION.length), file: folder + path.sep + name}))
}

/** Finds session logs: `<ccHome>/sessions/<project>/<id>.jsonl`. */
export class SessionStore {
  private readonly root: string
  private readonly projectFolder: string

  constructor(
    private readonly places: Places,
    private readonly workspace: Pick<Workspace, 'gitRoot' | 'cwd'>,
  ) {
    this.root = path.join(places.ccHome, 'sessions')
    this.projectFolder = path.join(this.root, folderKey(workspace.gitRoot ?? workspace.cwd))
  }

  at(id: string, folder = this.projectFolder): StoredSession {
    return {id, file: path.join(folder, id + EXTENSION)}
  }

  /** Newest first. A project's sessions include those in the worktrees that `cc` has made of it. */
  list(scope: 'project' | 'all'): ListedSession[] {
    return (scope === 'all' ? this.all() : [this.projectFolder, ...this.worktreeFolders()].flatMap(sessionsIn))
      .flatMap((session) => {
        const stats = statOf(session.file)
        return stats ? [{...session, stats}] : []
      })
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
  }

  /** Those of every project, in no order. */
  all(): StoredSession[] {
    return listFolder(this.root).flatMap(({name}) => sessionsIn(path.join(this.root, name)))
  }

  /** What is left of every project's deleted sessions: logs that hold only usage. */
  receipts(): StoredSession[] {
    return listFolder(this.root).flatMap(({name}) => sessionsIn(path.join(this.root, name, DELETED)))
  }

  /** The last session of this project. */
  latest(): StoredSession | undefined {
    const marked = this.at(readUserFile(path.join(this.projectFolder, LATEST)) ?? '')
    return fs.existsSync(marked.file) ? marked : this.list('project').find(({id, file}) => file === this.at(id).file)
  }

  /** The session of any project whose id begins with `prefix`. */
  find(prefix: string, {orReceipt = false} = {}): StoredSession {
    const wanted = prefix.trim().toLowerCase()
    if (wanted === '') throw new UsageError('--resume needs an id here. Run "cc session list" to see them.')
    const missing = new UsageError(`No session has the id "${prefix}". Run "cc session list" to see them.`)
    if (!/^[\w-]+$/.test(wanted)) throw missing
    if (fs.existsSync(this.at(wanted).file)) return this.at(wanted)
    const [first, ...others] = [...this.all(), ...(orReceipt ? this.receipts() : [])].filter(({id}) =>
      id.startsWith(wanted),
    )
    if (!first) throw missing
    if (others.length === 0) return first
    const some = [first, ...others]
      .slice(0, 3)
      .map(({id}) => id)
      .join(', ')
    throw new UsageError(`"${prefix}" begins ${others.length + 1} session ids (${some}). Type more of it.`)
  }

  private worktreeFolders(): string[] {
    const {gitRoot} = this.workspace
    if (gitRoot === undefined) return []
    const parent = worktreesFolderOf(this.places, gitRoot)
    const keyOf = (name: string): string => folderKey(path.join(parent, name))
    // A key begins with its folder's name, which finds the sessions of a worktree that is gone.
    const stored = listFolder(this.root).filter(({name}) => keyOf(name.replace(/-\w+$/, '')) === name)
    const kept = listFolder(parent).filter((entry) => entry.isDirectory())
    return [...new Set([...stored.map(({name}) => name), ...kept.map(({name}) => keyOf(name))])]
      .map((key) => path.join(this.root, key))
      .filter((folder) => folder !== this.projectFolder)
  }
}
