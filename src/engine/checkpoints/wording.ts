import path from 'node:path'
import type {Workspace} from '../../core/host.js'
import {plural} from '../../core/text.js'
import {isInside} from '../../platform/paths.js'
import {MAX_FILE_BYTES} from './limits.js'
import {type Change, isLeaf, touchesFile} from './nodes.js'

const MAX_LISTED = 50

export interface FileStatus {
  path: string
  status: 'added' | 'modified' | 'deleted'
}

/** Relative to the working directory inside the project, absolute elsewhere. */
export function shownPath(file: string, {cwd, gitRoot}: Workspace): string {
  return (isInside(gitRoot ?? cwd, file) ? path.relative(cwd, file) || '.' : file).toWellFormed()
}

export function withShownPaths<Item extends {path: string}>(items: readonly Item[], workspace: Workspace): Item[] {
  return items.map((item) => ({...item, path: shownPath(item.path, workspace)}))
}

/** A folder is listed, with a final slash, only when no file under it is. */
export function statusesOf(changes: readonly Change[], workspace: Workspace): FileStatus[] {
  const parents = new Set(changes.map((change) => path.dirname(change.path)))
  return changes
    .filter((change) => touchesFile(change) || !parents.has(change.path))
    .map((change) => {
      const exists = touchesFile(change) ? isLeaf : ({kind}: Change['before']) => kind === 'folder'
      const status = !exists(change.before) ? 'added' : exists(change.after) ? 'modified' : 'deleted'
      return {path: shownPath(change.path, workspace) + (touchesFile(change) ? '' : '/'), status}
    })
}

/** A heading over indented lines; nothing when there are none. */
export function section(heading: string, lines: readonly string[], limit = MAX_LISTED): string[] {
  const more = lines.length > limit ? [`and ${lines.length - limit} more`] : []
  return lines.length === 0 ? [] : [heading, ...[...lines.slice(0, limit), ...more].map((line) => `  ${line}`)]
}

export function reasonLines(items: readonly {path: string; why: string}[]): string[] {
  const explained = (why: string): string => why.replace('too large', `too large: over ${MAX_FILE_BYTES / 2 ** 20} MiB`)
  return items.map((item) => `${item.path} (${explained(item.why)})`)
}

export function uncoveredSection(uncovered: readonly {path: string; why: string}[]): string[] {
  return section('Not covered by checkpoints:', reasonLines(uncovered))
}

/** What a restore does to each path. */
export function actionSection(verb: string, files: readonly FileStatus[], limit?: number): string[] {
  const actions = {added: 'bring back', modified: 'revert', deleted: 'remove'}
  const lines = files.map((file) => `${actions[file.status].padEnd(10)}  ${file.path}`)
  return section(`${verb} ${plural(files.length, 'path')}:`, lines, limit)
}

export function movedSection(
  heading: string,
  moves: readonly {from: string; to: string}[],
  workspace: Workspace,
): string[] {
  return section(
    heading,
    moves.map(({from, to}) => `${shownPath(from, workspace)} -> ${shownPath(to, workspace)}`),
  )
}

export function leftSection(left: readonly {path: string; why: string}[]): string[] {
  return section('Left as they are:', reasonLines(left))
}

/** A command's work cannot be told from what a person saved while it ran, so they are shown where to look. */
export function unnamedSection(files: readonly string[], safety: string | null | undefined): string[] {
  const heading = `Changed during a command that does not name them. If you saved one yourself, run "cc checkpoint restore ${safety} PATH":`
  return section(heading, files, 5)
}

export function undoHint(safety: string | null | undefined): string[] {
  return safety ? [`Safety checkpoint ${safety} holds the state from just before: cc checkpoint restore ${safety}`] : []
}
