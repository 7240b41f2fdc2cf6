// What the rest of the program may use of this part.
export {pathToLast} from './branch.js'
export {factStands} from './history.js'
export {parseEntry, readEntries} from './log-reader.js'
export {LogWriter} from './log-writer.js'
export {RunRecorder} from './run-recorder.js'
export {headerOf, type PromptEntry, Session} from './session.js'
export {
  type ListedSession,
  markLatest,
  receiptFile,
  SessionStore,
  type StoredSession,
  searchIndexFile,
  subAgentFolder,
} from './store.js'
