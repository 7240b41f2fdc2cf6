// What the rest of the program may use of this part.
export {filesChangedIn} from './changed-files.js'
export {createCheckpointer} from './checkpointer.js'
export {repositoryOf} from './git-undo.js'
export {MAX_DIFF_BYTES} from './limits.js'
export {holdsUndoneWork, infoOf, lineOf, listCheckpoints} from './listing.js'
export {removeAbandonedStores} from './migrate.js'
export {type Change, isComparable, type Node, touchesFile} from './nodes.js'
export {patchOf} from './patch.js'
export {cautiousNow, notInUse, removeCheckpoints} from './prune.js'
export {
  type Applied,
  nothingChanged,
  pathsChangedBy,
  planRestore,
  planSafeRestore,
  restore,
  type SafePlan,
} from './restore.js'
export {restoresSince} from './restores.js'
export {DEFAULT_RETENTION, expired, expiredInUse} from './retention.js'
export {Store} from './store.js'
export {storeFolder} from './store-folders.js'
export {callsNotUndone, lastUndo, leaveChanges, redo, type Undone, undoCalls} from './undo.js'
export {verifyStore} from './verify.js'
export {
  actionSection,
  leftSection,
  movedSection,
  reasonLines,
  section,
  shownPath,
  statusesOf,
  uncoveredSection,
  undoHint,
  unnamedSection,
  withShownPaths,
} from './wording.js'
