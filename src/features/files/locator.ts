import {CcError} from '../../core/errors.js'
import type {Workspace} from '../../core/host.js'
import type {Effect} from '../../core/tool.js'
import {resolveTyped} from '../../platform/paths.js'

/** Turns the paths that a model types into the ones that are both judged and used. */
export class Locator {
  constructor(
    private readonly home: string,
    private readonly isOutputFile: (file: string) => boolean,
  ) {}

  resolve(typed: string | undefined, {cwd}: Workspace): string {
    if (typed?.includes('\0')) throw new CcError('A path cannot hold a NUL character. Check the path.')
    return resolveTyped(typed ?? '.', cwd, this.home)
  }

  /** The saved output of a command that was allowed needs no second permission. */
  reading(path: string, filtered = false): Effect[] {
    return this.isOutputFile(path) ? [] : [{kind: 'read', path, ...(filtered ? {filtered} : {})}]
  }
}
