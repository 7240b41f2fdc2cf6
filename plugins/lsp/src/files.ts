import {execFile} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {promisify} from 'node:util'
import type {Surroundings} from 'cc-agent/plugin'

export const MAX_FILE_BYTES = 2 * 1024 * 1024
const GIT_LIMIT_MS = 2000

/** Undefined for a file that is gone, unreadable or too large to check. */
export function readSource(file: string): string | undefined {
  try {
    const stats = fs.statSync(file)
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? new TextDecoder().decode(fs.readFileSync(file)) : undefined
  } catch {
    return undefined
  }
}

export const linesOf = (text: string): string[] => text.split(/\r\n?|\n/)

export const isInside = (folder: string, file: string): boolean =>
  path.relative(folder, file).split(path.sep)[0] !== '..'

export const shownPath = (file: string, cwd: string): string => (isInside(cwd, file) ? path.relative(cwd, file) : file)

/** When each file that differs from git's index was last written, or undefined if it is gone. Empty outside git. */
export async function changedFiles(root: string, env: Surroundings['env']): Promise<Map<string, number | undefined>> {
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--modified', '--others', '--exclude-standard']
  const {stdout} = await promisify(execFile)('git', args, {cwd: root, env, timeout: GIT_LIMIT_MS}).catch(() => ({
    stdout: '',
  }))
  const files = stdout.split('\0').flatMap((name) => (name ? path.join(root, name) : []))
  return new Map(files.map((file) => [file, fs.lstatSync(file, {throwIfNoEntry: false})?.mtimeMs]))
}
