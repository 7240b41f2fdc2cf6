import fs from 'node:fs'
import path from 'node:path'
import {CcError} from '../../core/errors.js'
import type {ToolContext, ToolOutput} from '../../core/tool.js'
import {statOf} from '../../platform/files.js'
import {missing, shown} from '../../platform/inspect.js'

const MAX_LISTED_ENTRIES = 1000

export function assertFolder(folder: string, context: ToolContext): void {
  const stats = statOf(folder)
  if (!stats) throw missing(folder, context)
  if (!stats.isDirectory()) throw new CcError(`${shown(folder, context)} is not a folder. Give a folder's path.`)
}

export function listDir(folder: string, context: ToolContext): ToolOutput {
  assertFolder(folder, context)
  const entries = fs.readdirSync(folder, {withFileTypes: true}).sort((a, b) => (a.name < b.name ? -1 : 1))
  const first = entries.slice(0, MAX_LISTED_ENTRIES)
  const lines = first
    .filter(({name}) => context.mayRead(path.join(folder, name)))
    .map((entry) => {
      if (entry.isSymbolicLink()) return `${entry.name} -> ${fs.readlinkSync(path.join(folder, entry.name))}`
      return entry.isDirectory() ? `${entry.name}/` : entry.name
    })
  if (lines.length < first.length) lines.push(`(${first.length - lines.length} hidden by the permission rules.)`)
  if (entries.length > first.length) lines.push(`(${entries.length - first.length} more. Narrow down with find_files.)`)
  return {text: lines.join('\n') || '(The folder is empty.)'}
}
