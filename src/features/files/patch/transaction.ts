import fs from 'node:fs'
import path from 'node:path'
import {CcError, messageOf} from '../../../core/errors.js'
import {statOf} from '../../../platform/files.js'
import {ancestorsOf} from '../../../platform/paths.js'
import {store} from '../draft.js'

/** What a file is to become. Without `bytes` it is deleted. */
export interface Target {
  bytes?: Buffer
  mode?: number
}

/** Changes every file, or puts back those that it had changed when one fails. */
export function saveAll(targets: ReadonlyMap<string, Target>): void {
  const undo: (() => void)[] = []
  const setAside: string[] = []
  try {
    for (const [file, {bytes, mode}] of targets) {
      if (!bytes) {
        if (!fs.lstatSync(file, {throwIfNoEntry: false})) continue
        const aside = path.join(path.dirname(file), `.deleted-${process.pid}-${setAside.length}`)
        fs.renameSync(file, aside)
        setAside.push(aside)
        undo.push(() => fs.renameSync(aside, file))
        continue
      }
      const before = statOf(file) && fs.readFileSync(file)
      const newest = ancestorsOf(file).findLast(
        (place) => !fs.existsSync(place) && statOf(path.dirname(place))?.isDirectory(),
      )
      if (!before?.equals(bytes)) store(file, bytes)
      undo.push(() => (before ? store(file, before) : fs.rmSync(newest ?? file, {recursive: true})))
      if (mode !== undefined) fs.chmodSync(file, mode)
    }
  } catch (error) {
    for (const step of undo.reverse()) step()
    throw new CcError(`Nothing was changed, because one file could not be: ${messageOf(error)}`)
  }
  for (const aside of setAside) fs.unlinkSync(aside)
}
