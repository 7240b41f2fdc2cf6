import path from 'node:path'
import {isJsonObject, type JsonObject, tryParseJson, valueAt} from '../core/json.js'
import {readUserFile} from './files.js'
import {findCommands, folderAt} from './project-commands.js'

/** Undefined for a file that is missing or cannot be read. */
export function textIfReadable(file: string): string | undefined {
  try {
    return readUserFile(file)
  } catch {
    return undefined
  }
}

/** The `scripts` of a folder's package.json. */
export function packageScripts(folder: string): JsonObject {
  const scripts = valueAt(tryParseJson(textIfReadable(path.join(folder, 'package.json')) ?? ''), 'scripts')
  return isJsonObject(scripts) ? scripts : {}
}

/** How the project in a folder is tested, as far as its files say. It starts no process. */
export function testCommandOf(folder: string): string | undefined {
  return findCommands(folderAt(folder)).find(({purpose}) => purpose === 'test')?.command
}
