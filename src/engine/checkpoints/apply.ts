import fs from 'node:fs'
import path from 'node:path'
import {CcError, errorCode, messageOf} from '../../core/errors.js'
import {isMissing, resolveLinks} from '../../platform/files.js'
import type {Move} from './moves.js'
import {childOf, onDisk} from './names.js'
import {type Change, isLeaf, type Leaf} from './nodes.js'
import type {Objects} from './objects.js'
import {statsAt} from './uncaptured.js'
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
  // The present is saved first, since a file that was only moved mends the copy that its old place needs.
  const isSaved = changes.map(
    ({path: file, before}) =>
      !isLeaf(before) ||
      objects.intact(before.hash) !== undefined ||
      objects.put(contentOf(file, before.kind)) === before.hash,
  )
  return changes.flatMap(({path: file, after}, index) => {
    if (!isSaved[index]) return {path: file, why: 'what is there now could not be saved first'}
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

function moveBack({from, to}: Move): void {
  inFolderOf(to, () => {
    const occupant = statsAt(to)
    // A rename replaces a file without a word, but fails on a folder unless that is empty.
    if (occupant && !occupant.isDirectory()) throw new CcError('another file is there now')
    fs.mkdirSync(onDisk(path.dirname(to)), {recursive: true})
    inFolderOf(from, () => fs.renameSync(onDisk(from), onDisk(to)))
  })
}

/** One move may free the place of another, so those that fail are tried again while any succeeds. */
export function applyMoves(moves: readonly Move[]): {moved: Move[]; left: Failure[]} {
  const moved: Move[] = []
  const left = new Map<Move, Failure>()
  const deepestFirst = moves.toSorted((a, b) => b.from.length - a.from.length)
  for (let done = -1; done < moved.length; ) {
    done = moved.length
    for (const move of deepestFirst.filter((candidate) => !moved.includes(candidate)))
      try {
        moveBack(move)
        moved.push(move)
        left.delete(move)
      } catch (error) {
        const cause = errorCode(error) === 'ENOTEMPTY' ? 'another folder is there now' : messageOf(error)
        const home = path.relative(path.dirname(move.from), move.to)
        left.set(move, {path: move.from, why: `it was ${home}, and cannot go back: ${cause}`})
      }
  }
  return {moved, left: [...left.values()]}
}
