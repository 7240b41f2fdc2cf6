import type {Draft} from './draft.js'

const WORD = /[\p{L}\p{N}_]/u
const NOT_WORD = /^[^\p{L}\p{N}_]/u

const wordStart = (draft: Draft): number => draft.skipBack(WORD, draft.skipBack(NOT_WORD, draft.cursor))
const wordEnd = (draft: Draft): number => draft.skip(WORD, draft.skip(NOT_WORD, draft.cursor))

function move(target: (draft: Draft) => number): (draft: Draft) => void {
  return (draft) => {
    draft.cursor = target(draft)
  }
}

function cutTo(target: (draft: Draft) => number): (draft: Draft) => void {
  return (draft) => draft.cut(draft.cursor, target(draft))
}

const BINDINGS: [keys: string, edit: (draft: Draft) => void][] = [
  ['left ctrl+b', move((draft) => draft.before())],
  ['right ctrl+f', move((draft) => draft.after())],
  ['home ctrl+a', move((draft) => draft.lineStart())],
  ['end ctrl+e', move((draft) => draft.lineEnd())],
  ['ctrl+home alt+<', move(() => 0)],
  ['ctrl+end alt+>', move((draft) => draft.text.length)],
  ['alt+b alt+left ctrl+left', move(wordStart)],
  ['alt+f alt+right ctrl+right', move(wordEnd)],
  ['backspace shift+backspace ctrl+h', (draft) => draft.replace(draft.before(), draft.cursor, '')],
  ['delete ctrl+d', (draft) => draft.replace(draft.cursor, draft.after(), '')],
  ['ctrl+w', cutTo((draft) => draft.skipBack(/\S/, draft.skipBack(/\s/, draft.cursor)))],
  ['alt+backspace ctrl+backspace', cutTo(wordStart)],
  ['alt+d ctrl+delete', cutTo(wordEnd)],
  ['ctrl+u', cutTo((draft) => Math.min(draft.lineStart(), draft.before()))],
  ['ctrl+k', cutTo((draft) => Math.max(draft.lineEnd(), draft.after()))],
  ['ctrl+y', (draft) => draft.insert(draft.register)],
  ['ctrl+_ ctrl+- ctrl+shift+-', (draft) => draft.undo()],
  ['shift+enter alt+enter ctrl+enter ctrl+j', (draft) => draft.insert('\n')],
]

/** The keys that shells have taught everyone. */
export const EDITING_KEYS = new Map(BINDINGS.flatMap(([keys, edit]) => keys.split(' ').map((key) => [key, edit])))
