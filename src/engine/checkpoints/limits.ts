import path from 'node:path'
import {isInside} from '../../platform/paths.js'

/** A larger file is left out of every snapshot. */
export const MAX_FILE_BYTES = 20 * 1024 * 1024
/** A snapshot that meets more files and folders than this fails. */
export const MAX_SNAPSHOT_PATHS = 200_000
/** A larger file is named in a diff, but not compared line by line. */
export const MAX_DIFF_BYTES = 1024 * 1024

/** Git's own files and ours are never captured, so that no restore touches them. */
export function isOffLimits(file: string, ccHome: string): boolean {
  return isInside(ccHome, file) || file.split(path.sep).includes('.git')
}
