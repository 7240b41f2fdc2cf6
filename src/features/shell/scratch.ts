import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {CcError, messageOf} from '../../core/errors.js'
import {makePrivateFolder, resolveLinks} from '../../platform/files.js'
import {Reaper} from '../../platform/reaper.js'

/** The private folder of a run's commands, with the reaper that clears up after them. */
export class Scratch {
  readonly reaper: Reaper
  private readonly folder: string
  private readonly outputFiles = new Set<string>()
  private count = 0

  constructor() {
    try {
      this.folder = resolveLinks(fs.mkdtempSync(path.join(os.tmpdir(), 'cc-shell-')))
    } catch (error) {
      throw new CcError(`Commands need a temporary folder; TMPDIR must name a writable one. ${messageOf(error)}`)
    }
    this.reaper = new Reaper(this.folder)
  }

  newPath(stem: string): string {
    // A command may have cleared the temporary folder.
    makePrivateFolder(this.folder)
    return path.join(this.folder, `${stem}-${++this.count}`)
  }

  newOutputFile(): string {
    const file = this.newPath('output')
    this.outputFiles.add(file)
    return file
  }

  isOutputFile(file: string): boolean {
    return this.outputFiles.has(file) && resolveLinks(file) === file
  }
}
