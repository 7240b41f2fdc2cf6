import fs from 'node:fs'
import path from 'node:path'
import {CcError} from '../../core/errors.js'
import {plural} from '../../core/text.js'
import type {FileChange, ToolContext, ToolOutput} from '../../core/tool.js'
import {decodeText, resolveLinks, statOf, writeAtomically} from '../../platform/files.js'
import {isBinary, regularFile, shown, stampOf} from '../../platform/inspect.js'

/** The largest file that is changed, or shown as a notebook: both hold it whole in memory. */
export const MAX_EDIT_BYTES = 16 * 1024 * 1024

/** A change that has been worked out and not yet made. */
export interface Draft {
  change: FileChange
  save(): ToolOutput
}

export const textForDiff = (bytes: Buffer): string =>
  isBinary(bytes) ? `(binary, ${plural(bytes.length, 'byte')})\n` : decodeText(bytes)

/** The bytes that a change starts from; undefined for a new file. */
export function loadForChange(file: string, context: ToolContext): Buffer | undefined {
  const stats = regularFile(file, context)
  if (!stats) return undefined
  const name = shown(file, context)
  if (stats.size > MAX_EDIT_BYTES)
    throw new CcError(`${name} is over the limit of ${MAX_EDIT_BYTES} bytes for an edit. Change it with run_shell.`)
  return fs.readFileSync(file)
}

/** Whether the model has read or written the file as it is now. */
export function isKnown(file: string, {state}: ToolContext): boolean {
  const stats = statOf(file)
  return stats !== undefined && state.seenFiles.get(resolveLinks(file)) === stampOf(stats)
}

export function markKnown(file: string, {state}: ToolContext): void {
  state.seenFiles.set(resolveLinks(file), stampOf(fs.statSync(file)))
}

export function refuseStale(file: string, context: ToolContext): void {
  if (context.state.seenFiles.has(resolveLinks(file)) && !isKnown(file, context))
    throw new CcError(`${shown(file, context)} has changed since you read it. Read it again, then redo your change.`)
}

function mayReplace(file: string, {nlink, uid, gid}: fs.Stats): boolean {
  try {
    fs.accessSync(path.dirname(file), fs.constants.W_OK)
    return nlink === 1 && uid === process.geteuid?.() && gid === process.getegid?.()
  } catch {
    return false
  }
}

/** Grows the file before it overwrites anything, so that a full disk leaves the old bytes whole. */
function overwrite(file: string, bytes: Buffer, oldSize: number): void {
  try {
    fs.appendFileSync(file, bytes.subarray(oldSize))
  } catch (error) {
    fs.truncateSync(file, oldSize)
    throw error
  }
  fs.writeFileSync(file, bytes, {flag: 'r+'})
  fs.truncateSync(file, bytes.length)
}

/** A rename is safest, but would break hard links and change the owner. */
export function store(file: string, bytes: Buffer): void {
  const stats = statOf(file)
  if (stats) fs.accessSync(file, fs.constants.W_OK)
  if (stats && !mayReplace(file, stats)) overwrite(file, bytes, stats.size)
  else writeAtomically(file, bytes, {shared: true})
}

export function draftOf(
  file: string,
  {before, after, report, isKnown}: {before: Buffer | undefined; after: Buffer; report: string; isKnown: boolean},
  context: ToolContext,
): Draft {
  const target = resolveLinks(file)
  const change = {path: target, before: before && textForDiff(before), after: textForDiff(after)}
  return {
    change,
    save() {
      if (!before?.equals(after)) store(target, after)
      // An edit does not show the model the rest of a file that it had not seen.
      if (isKnown) markKnown(target, context)
      return {text: report, change}
    },
  }
}
