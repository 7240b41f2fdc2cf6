// What the rest of the program may use of this part.
export {filesChangedIn} from './changed-files.js'
export {createCheckpointer} from './checkpointer.js'
export {MAX_DIFF_BYTES} from './limits.js'
export {infoOf, lineOf, listCheckpoints} from './listing.js'
export {type Change, isComparable, isLeaf, type Node, touchesFile} from './nodes.js'
export {Objects} from './objects.js'
export {cautiousNow, notInUse, removeCheckpoints} from './prune.js'
export {type Applied, nothingChanged, type Plan, planRestore, restore} from './restore.js'
export {DEFAULT_RETENTION, expired, expiredInUse} from './retention.js'
export {Store} from './store.js'
export {storeFolder} from './store-folders.js'
export {callsNotUndone, changesOf, undoCalls} from './undo.js'
export {verifyStore} from './verify.js'
export {
  actionSection,
  reasonLines,
  section,
  shownPath,
  statusesOf,
  uncoveredSection,
  undoHint,
  withShownPaths,
} from './wording.js'
