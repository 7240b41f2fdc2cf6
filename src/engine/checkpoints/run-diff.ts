import type {FileDiff} from '../../core/checkpoints.js'
import {plural} from '../../core/text.js'
import {isComparable, touchesFile} from './nodes.js'
import {patchOf} from './patch.js'
import type {Store} from './store.js'
import {callsNotUndone, changesOf} from './undo.js'
import {shownPath} from './wording.js'

const MAX_FILES = 1000
const MAX_CHARACTERS = 1_000_000
const MAX_FILE_CHARACTERS = 200_000
const MAX_MS = 2000

/** What some calls changed, small enough for a log. A file that `mayRead` refuses is only named. */
export function diffOfCalls(store: Store, ids: ReadonlySet<string>, mayRead: (path: string) => boolean): FileDiff[] {
  const calls = callsNotUndone(store, ({id}) => ids.has(id))
  const changes = changesOf(store, calls).filter(touchesFile)
  const deadline = Date.now() + MAX_MS
  let room = MAX_CHARACTERS
  const diffs = changes.slice(0, MAX_FILES).map((change): FileDiff => {
    const path = shownPath(change.path, store.project.workspace)
    if (!mayRead(change.path)) return {path, omitted: 'A read rule or the credential guard covers this file.'}
    if (!isComparable(change)) return {path, omitted: 'Checkpoints do not cover this file.'}
    const patch = room > 0 && Date.now() < deadline ? patchOf(change, path, store.objects) : undefined
    if (patch === undefined || patch.length > MAX_FILE_CHARACTERS)
      return {path, omitted: 'The diff is too large to keep.'}
    room -= patch.length
    return {path, patch}
  })
  const more = changes.length - diffs.length
  return more > 0
    ? [...diffs, {path: `… and ${plural(more, 'more file')}`, omitted: 'There are too many to list.'}]
    : diffs
}
