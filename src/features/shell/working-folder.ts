import fs from 'node:fs'
import path from 'node:path'
import type {CallScope} from '../../engine/registry.js'
import {listFolder, statOf} from '../../platform/files.js'
import {ancestorsOf} from '../../platform/paths.js'

function identityOf(folder: string): string | undefined {
  try {
    const {dev, ino} = fs.statSync(folder)
    return `${dev}:${ino}`
  } catch {
    return undefined
  }
}

/** Where the process itself stands, and each path that one renamed part of `gone` would give. */
function* candidatesFor(gone: string): Generator<string> {
  try {
    yield fs.realpathSync.native('.')
  } catch {
    // It was deleted, not renamed.
  }
  const renamed = ancestorsOf(gone).findLast((folder) => !statOf(folder)) ?? gone
  const parent = path.dirname(renamed)
  for (const entry of listFolder(parent))
    if (entry.isDirectory()) yield path.join(parent, entry.name, path.relative(renamed, gone))
}

/** Follows working directories through a rename, by their inodes. */
export function folderTracker(): (folder: string) => string {
  const known = new Map<string, string>()
  return (folder) => {
    const identity = identityOf(folder)
    if (identity) known.set(folder, identity)
    else if (known.has(folder))
      for (const other of candidatesFor(folder)) if (identityOf(other) === known.get(folder)) return other
    return folder
  }
}

/** The working directory under the name that it has now. */
export const workingFolder = ({workspace, conversation}: CallScope): string =>
  conversation?.use(folderTracker)(workspace.cwd) ?? workspace.cwd
