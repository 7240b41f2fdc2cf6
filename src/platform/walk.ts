import type {Hash} from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import {listIfReadable} from './files.js'

const MAX_FINGERPRINTED_FILES = 50_000
const MAX_HASHED_BYTES = 32 * 1024 * 1024

/** Folders that tools fill as they run, so that a change in them is nobody's work. */
export const CACHE_FOLDER = /^(\.git|node_modules|__pycache__|\.(pytest|mypy|ruff)_cache|\.venv|\.tox|\.gradle)$/

/** Loading node:crypto with this file would slow the start of every job. */
const newHash = (): Hash => process.getBuiltinModule('node:crypto').createHash('sha256')

/** The files and links under a folder, shallowest first. Links are not followed. */
export function* filesUnder(root: string, skips = (name: string) => CACHE_FOLDER.test(name)): Generator<string> {
  const folders = [root]
  for (const folder of folders)
    for (const entry of listIfReadable(folder))
      if (!entry.isDirectory()) yield path.join(folder, entry.name)
      else if (!skips(entry.name)) folders.push(path.join(folder, entry.name))
}

/** Differs whenever a file's bytes, its executable bit or a link's target do. Undefined if nothing is there. */
export function digestOf(file: string): string | undefined {
  let link = ''
  try {
    if (fs.lstatSync(file).isSymbolicLink()) link = fs.readlinkSync(file)
    const stats = fs.statSync(file)
    if (!stats.isFile()) return `other ${link}`
    if (stats.size > MAX_HASHED_BYTES) return `${link} ${stats.size} ${stats.ctimeMs}`
    return `${link} ${stats.mode & 0o100} ${newHash().update(fs.readFileSync(file)).digest('base64')}`
  } catch (error) {
    const {code} = error as NodeJS.ErrnoException
    return link === '' && (code === 'ENOENT' || code === 'ENOTDIR') ? undefined : `${link} ${code}`
  }
}

function identityOf(stats: () => fs.Stats): {id: string; mtimeMs: number} | undefined {
  try {
    const {dev, ino, mtimeMs} = stats()
    return {id: `${dev}:${ino}`, mtimeMs}
  } catch {
    return undefined
  }
}

/**
 * Equal for two moments between which no file and no commit changed. Only files written after `since` are read.
 * This process's own output and the folder `own` do not count.
 */
export function fingerprintOf(roots: readonly string[], since: number, own: string): string {
  const hash = newHash()
  const outputs = [1, 2].map((descriptor) => identityOf(() => fs.fstatSync(descriptor))?.id)
  for (const root of roots) {
    hash.update(digestOf(path.join(root, '.git/logs/HEAD')) ?? '')
    let count = 0
    for (const file of filesUnder(root)) {
      if (++count > MAX_FINGERPRINTED_FILES) break
      const found = file.startsWith(own + path.sep) ? undefined : identityOf(() => fs.lstatSync(file))
      if (found && !outputs.includes(found.id))
        hash.update(`${file}\0${found.mtimeMs < since ? found.mtimeMs : digestOf(file)}\0`)
    }
  }
  return hash.digest('base64')
}
