import fs from 'node:fs'
import {CcError} from '../../core/errors.js'
import type {FileChange, ToolContext, ToolOutput} from '../../core/tool.js'
import {missing, shown} from '../../platform/inspect.js'
import {MAX_EDIT_BYTES, textForDiff} from './draft.js'

/** Undefined when there is no text to show, as for a link or a huge file. */
export function previewDelete(file: string, context: ToolContext, recursive = false): FileChange | undefined {
  const stats = fs.lstatSync(file, {throwIfNoEntry: false})
  if (!stats) throw missing(file, context)
  if (stats.isDirectory() && !recursive)
    throw new CcError(`${shown(file, context)} is a folder. To delete it with all that it holds, pass recursive: true.`)
  if (!stats.isFile() || stats.size > MAX_EDIT_BYTES || !context.mayRead(file)) return undefined
  return {path: file, before: textForDiff(fs.readFileSync(file)), after: undefined}
}

export function deleteFile(file: string, context: ToolContext, recursive: boolean): ToolOutput {
  const change = previewDelete(file, context, recursive)
  if (fs.lstatSync(file).isDirectory()) fs.rmSync(file, {recursive: true})
  else fs.unlinkSync(file)
  context.state.seenFiles.delete(file)
  return {text: `Deleted ${shown(file, context)}.`, change}
}
