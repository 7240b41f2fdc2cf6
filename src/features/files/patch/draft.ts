import fs from 'node:fs'
import {CcError, messageOf} from '../../../core/errors.js'
import type {FileChange, ToolOutput} from '../../../core/tool.js'
import type {CallContext} from '../../../engine/registry.js'
import {ownPlaceOf, resolveLinks, statOf} from '../../../platform/files.js'
import {isBinary, missing, shown} from '../../../platform/inspect.js'
import {previewDelete} from '../delete.js'
import {isKnown, loadForChange, markKnown, textForDiff} from '../draft.js'
import {encodingCaveat, explainingMiss} from '../edit.js'
import {locate} from '../locate.js'
import {replacementFor} from '../write.js'
import {applyHunks} from './hunks.js'
import {type FilePatch, parsePatch, sideOf} from './parse.js'
import {saveAll, type Target} from './transaction.js'

/** A whole patch, worked out in memory. A later part of it sees what the earlier ones did. */
export class PatchDraft {
  /** One for each of the patch's parts, in their order. */
  readonly changes: (FileChange | undefined)[] = []
  private readonly targets = new Map<string, Target & {isKnown?: boolean}>()
  private readonly report: string[] = []

  constructor(
    patch: string,
    private readonly context: CallContext,
  ) {
    for (const each of parsePatch(patch)) {
      const file = locate(each.path, context)
      try {
        if (each.kind === 'add') this.add(file, each.content)
        else if (each.kind === 'delete') this.delete(file)
        else this.update(file, each)
      } catch (error) {
        throw new CcError(`The patch failed at ${shown(file, context)}, so no file was changed. ${messageOf(error)}`)
      }
    }
  }

  save(): ToolOutput {
    saveAll(this.targets)
    for (const [file, {bytes, isKnown}] of this.targets)
      if (!bytes) this.context.state.seenFiles.delete(file)
      else if (isKnown) markKnown(file, this.context)
    const changes = this.changes.filter((change) => change !== undefined)
    return {text: this.report.join('\n'), ...(this.changes.length === 1 ? {change: changes[0]} : {changes})}
  }

  /** A link that the patch has deleted no longer leads anywhere. */
  private placeOf(file: string): string {
    return this.targets.has(ownPlaceOf(file)) ? ownPlaceOf(file) : resolveLinks(file)
  }

  private bytesOf(file: string): Buffer | undefined {
    const target = this.targets.get(this.placeOf(file))
    return target ? target.bytes : loadForChange(file, this.context)
  }

  private put(file: string, before: Buffer | undefined, target: Target & {bytes: Buffer; isKnown?: boolean}): void {
    const path = this.placeOf(file)
    if (path !== resolveLinks(file)) throw new CcError('It is a link. Delete it in one patch, and add it in the next.')
    this.targets.set(path, {...this.targets.get(path), ...target})
    this.changes.push({path, before: before && textForDiff(before), after: textForDiff(target.bytes)})
  }

  private add(file: string, content: string): void {
    const before = this.bytesOf(file)
    this.put(file, before, {bytes: replacementFor(file, before, content, this.context), isKnown: true})
    this.report.push(`${before ? 'Replaced' : 'Created'} ${shown(file, this.context)}.`)
  }

  private remove(file: string): void {
    const path = ownPlaceOf(file)
    const pending = this.targets.get(path)?.bytes
    this.changes.push(
      pending ? {path, before: textForDiff(pending), after: undefined} : previewDelete(file, this.context),
    )
    this.targets.set(path, {})
  }

  private delete(file: string): void {
    if (fs.lstatSync(file, {throwIfNoEntry: false})?.isDirectory())
      throw new CcError('It is a folder, and a patch deletes only files. Use delete_file.')
    this.remove(file)
    this.report.push(`Deleted ${shown(file, this.context)}.`)
  }

  private update(file: string, {hunks, moveTo}: Extract<FilePatch, {kind: 'update'}>): void {
    const {context} = this
    const before = this.bytesOf(file)
    if (!before) throw missing(file, context)
    if (hunks.length > 0 && isBinary(before)) throw new CcError('It is a binary file, which a patch cannot change.')
    const bytes = explainingMiss(file, before, context, () => applyHunks(before, hunks))
    const caveat = encodingCaveat(before, hunks.flatMap((hunk) => sideOf(hunk, 'new')).join(''))
    const destination = moveTo === undefined ? file : locate(moveTo, context)
    if (hunks.length > 0 || destination === file) this.put(file, before, {bytes, isKnown: isKnown(file, context)})
    if (destination === file) return void this.report.push(`Edited ${shown(file, context)}.${caveat}`)

    // Under its new name the file would be out of the rule's reach.
    if (!context.mayRead(file))
      throw new CcError('The permission rules keep it from being read, and so from being moved.')
    if (ownPlaceOf(file) !== resolveLinks(file)) throw new CcError('It is a link. Move it with run_shell.')
    if (this.bytesOf(destination)) throw new CcError(`${shown(destination, context)} exists. Choose another name.`)
    this.put(destination, undefined, {bytes, mode: statOf(file)?.mode, isKnown: isKnown(file, context)})
    this.remove(file)
    this.report.push(`Moved ${shown(file, context)} to ${shown(destination, context)}.${caveat}`)
  }
}
