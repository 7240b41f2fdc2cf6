// Each checkout has a folder for its journal. A linked worktree's contents and lock are in its main checkout's folder.
import fs from 'node:fs'
import path from 'node:path'
import type {Places, Workspace} from '../../core/host.js'
import {isJsonObject, tryParseJson} from '../../core/json.js'
import {listFolder, statOf, writeAtomically} from '../../platform/files.js'
import {mainWorkTree} from '../../platform/git.js'
import {folderKey} from '../../platform/paths.js'

const POINTER = 'worktree.json'

/** Written down, since git can no longer be asked once the worktree or its `.git` is gone. */
interface Pointer {
  checkout: string
  /** The name of the folder with the contents. */
  contents: string
}

export function storeFolder(places: Places, {gitRoot, cwd}: Pick<Workspace, 'gitRoot' | 'cwd'>): string {
  return path.join(places.ccHome, 'checkpoints', folderKey(gitRoot ?? cwd))
}

function pointerIn(folder: string): Pointer | undefined {
  const file = path.join(folder, POINTER)
  const found = statOf(file) && tryParseJson(fs.readFileSync(file, 'utf8'))
  if (!isJsonObject(found) || typeof found.checkout !== 'string' || typeof found.contents !== 'string') return undefined
  return /^[\w-]+$/.test(found.contents) ? {checkout: found.checkout, contents: found.contents} : undefined
}

export function contentsFolder(own: string, gitRoot: string | undefined): string {
  const main = gitRoot && mainWorkTree(gitRoot)
  const name = pointerIn(own)?.contents ?? (main && folderKey(main))
  return name ? path.join(path.dirname(own), name) : own
}

export function notePointer(own: string, contents: string, checkout: string): void {
  if (own === contents || pointerIn(own)) return
  writeAtomically(path.join(own, POINTER), JSON.stringify({checkout, contents: path.basename(contents)}))
}

/** The folders of all the journals that use these contents. */
export function sharersOf(contents: string): {folder: string; isGone: boolean}[] {
  const all = path.dirname(contents)
  const worktrees = listFolder(all).flatMap(({name}) => {
    const pointer = pointerIn(path.join(all, name))
    if (pointer?.contents !== path.basename(contents)) return []
    return {folder: path.join(all, name), isGone: !fs.existsSync(pointer.checkout)}
  })
  return [{folder: contents, isGone: false}, ...worktrees]
}
