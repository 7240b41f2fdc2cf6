import type fs from 'node:fs'
import {CcError} from '../core/errors.js'
import type {ToolContext} from '../core/tool.js'
import {encodingOf, statOf} from './files.js'
import {nearPaths} from './near-path.js'
import {displayPath} from './paths.js'

export const SNIFF_BYTES = 8192

export const shown = (file: string, {workspace}: ToolContext): string => displayPath(file, workspace.cwd)

export function isBinary(bytes: Uint8Array): boolean {
  return encodingOf(bytes) === 'utf-8' && bytes.subarray(0, SNIFF_BYTES).includes(0)
}

/** Changes whenever the file's content does. */
export function stampOf({mtimeMs, size}: fs.Stats): string {
  return `${mtimeMs}:${size}`
}

export function missing(file: string, context: ToolContext): CcError {
  const {cwd} = context.workspace
  if (!statOf(cwd)) return new CcError(`The working directory ${cwd} no longer exists. Tell the user.`)
  const near = nearPaths(file, context.workspace, context.mayRead).map((other) => shown(other, context))
  const advice =
    near.length > 0
      ? `Did you mean ${near.join(' or ')}?`
      : `Look for it with find_files; relative paths start at ${cwd}.`
  return new CcError(`${shown(file, context)} does not exist. ${advice}`)
}

/** Undefined when nothing is there. Anything but a regular file is refused unopened, since a FIFO would block. */
export function regularFile(file: string, context: ToolContext): fs.Stats | undefined {
  const stats = statOf(file)
  if (!stats || stats.isFile()) return stats
  throw new CcError(
    stats.isDirectory()
      ? `${shown(file, context)} is a folder. Use list_dir to see what it holds.`
      : `${shown(file, context)} is a pipe, socket or device, not a regular file. Choose another path.`,
  )
}
