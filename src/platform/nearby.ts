import type fs from 'node:fs'
import path from 'node:path'
import {listIfReadable} from './files.js'

const MAX_ENTRIES = 5000
const NOT_SOURCE = /^(\.git|node_modules|\.?venv|__pycache__|target|dist|build)$/

/** The entries nearest to a folder, level by level. It is for hints, so it gives up early and follows no link. */
export function* nearestEntries(root: string): Generator<fs.Dirent> {
  const folders = [root]
  let count = 0
  for (const folder of folders)
    for (const entry of listIfReadable(folder)) {
      if (++count > MAX_ENTRIES) return
      if (NOT_SOURCE.test(entry.name)) continue
      yield entry
      if (entry.isDirectory()) folders.push(path.join(folder, entry.name))
    }
}
