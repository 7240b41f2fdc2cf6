import fs from 'node:fs'
import path from 'node:path'
import {CcError, errorCode, messageOf} from '../../core/errors.js'
import {isMissing, resolveLinks} from '../../platform/files.js'
import {childOf, onDisk} from './names.js'
import {type Change, isLeaf, type Leaf} from './nodes.js'
import type {Objects} from './objects.js'
import {contentOf} from './walk.js'

/** One fixed name, so that the next restore clears away what a killed one left. */
const TEMPORARY_NAME = '.cc-restore.tmp'
const OWNER_ALL = 0o700

export interface Failure {
  path: string
  why: string
}

/** The paths that lack a whole copy of either side: the one to write, or the one that makes the change undoable. */
export function damagedCopies(changes: readonly Change[], objects: Objects): Failure[] {
  return changes.flatMap(({path: file, before, after}) => {
    const isSaved =
      !isLeaf(before) || objects.intact(before.hash) || objects.put(contentOf(file, before.kind)) === before.hash
    if (!isSaved) return {path: file, why: 'what is there now could not be saved first'}
    return isLeaf(after) && !objects.intact(after.hash) ? {path: file, why: 'its stored copy is damaged'} : []
  })
}

/**
 * Works on an entry of a folder, never through a symlink. A read-only folder is made writable until the work is
 * done.
 */
function inFolderOf(file: string, work: () => void): void {
  const folder = path.dirname(file)
  if (resolveLinks(folder) !== folder) throw new CcError('a folder above it is a symlink now')
  const mode = fs.statSync(onDisk(folder), {throwIfNoEntry: false})?.mode ?? OWNER_ALL
  const isClosed = (mode & OWNER_ALL) !== OWNER_ALL
  if (isClosed) fs.chmodSync(onDisk(folder), mode | OWNER_ALL)
  try {
    work()
  } finally {
    if (isClosed) fs.chmodSync(onDisk(folder), mode)
  }
}

/** A folder that still holds something, such as an ignored file, stays. */
function remove({path: file, before, after}: Change): void {
  try {
    if (before.kind === 'folder') fs.rmdirSync(onDisk(file))
    else fs.unlinkSync(onDisk(file))
  } catch (error) {
    if (isMissing(error)) return
    if (errorCode(error) !== 'ENOTEMPTY') throw error
    if (after.kind !== 'absent') throw new CcError('a folder with files that were not captured is in its place')
  }
}

/** Writes a temporary file and renames it, so that a crash leaves either the old file or the new one. */
function write(file: string, leaf: Leaf, bytes: Buffer): void {
  const temporary = onDisk(childOf(path.dirname(file), TEMPORARY_NAME))
  fs.mkdirSync(onDisk(path.dirname(file)), {recursive: true})
  fs.rmSync(temporary, {force: true})
  try {
    if (leaf.kind === 'link') fs.symlinkSync(bytes, temporary)
    else {
      fs.writeFileSync(temporary, bytes, {flag: 'wx', mode: 0o600})
      fs.chmodSync(temporary, leaf.mode)
    }
    fs.renameSync(temporary, onDisk(file))
  } catch (error) {
    fs.rmSync(temporary, {force: true})
    throw error
  }
}

/** Takes each path from `before` to `after`; a folder comes before what it holds. One failure stops no other path. */
export function applyChanges(changes: readonly Change[], objects: Objects): Failure[] {
  const failures = new Map<string, Failure>()
  const attempt = (file: string, work: () => void): void => {
    try {
      if (!failures.has(file)) inFolderOf(file, work)
    } catch (error) {
      failures.set(file, {path: file, why: messageOf(error)})
    }
  }
  const isInTheWay = ({before, after}: Change): boolean =>
    isLeaf(before) ? !isLeaf(after) : before.kind === 'folder' && after.kind !== 'folder'

  for (const change of changes.filter(isInTheWay).reverse()) attempt(change.path, () => remove(change))
  for (const {path: file, after} of changes) {
    if (isLeaf(after)) attempt(file, () => write(file, after, objects.get(after.hash)))
    else if (after.kind === 'folder') attempt(file, () => fs.mkdirSync(onDisk(file), {recursive: true}))
  }
  for (const {path: file, after} of changes.toReversed())
    if (after.kind === 'folder') attempt(file, () => fs.chmodSync(onDisk(file), after.mode))
  return [...failures.values()]
}
