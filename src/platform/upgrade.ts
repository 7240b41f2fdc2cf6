import path from 'node:path'
import type {Host} from '../core/host.js'
import {tryParseJson, valueAt} from '../core/json.js'
import {readUserFile} from './files.js'

/** An upgrade replaces the files on disk, but not a process that is running. */
export function upgradeNotice({places, version}: Host): string | undefined {
  const installed = valueAt(tryParseJson(readUserFile(path.join(places.packageRoot, 'package.json')) ?? ''), 'version')
  if (typeof installed !== 'string' || installed === version) return undefined
  return `cc ${installed} is installed, but this session still runs ${version}. Restart it with "cc agent --continue".`
}
