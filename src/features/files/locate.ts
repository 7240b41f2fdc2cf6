import {CcError} from '../../core/errors.js'
import type {Effect} from '../../core/tool.js'
import type {CallScope} from '../../engine/registry.js'
import {resolveTyped} from '../../platform/paths.js'
import {shellsOf, workingFolder} from '../shell/index.js'

/** Turns a path that a model typed into the one that is both judged and used. */
export function locate(typed: string | undefined, scope: CallScope): string {
  if (typed?.includes('\0')) throw new CcError('A path cannot hold a NUL character. Check the path.')
  return resolveTyped(typed ?? '.', workingFolder(scope), scope.home)
}

/** The saved output of a command that was allowed needs no second permission. */
export function reading(path: string, {conversation}: CallScope, filtered = false): Effect[] {
  return conversation?.use(shellsOf).isOutputFile(path) ? [] : [{kind: 'read', path, ...(filtered ? {filtered} : {})}]
}
