import {textIfReadable} from '../../../../platform/files.js'
import type {Options} from '../options.js'
import {isKnown} from '../words.js'

/** Whether a search of grep's kind may match in a file. It rules out only a file that lacks a word which must be there. */
export function finderOf(options: Options): ((file: string) => boolean) | undefined {
  const patterns = options.has('-e --regexp') ? options.values('-e --regexp') : options.operands.slice(0, 1)
  const isInverted = options.has('-v -L -c -f --invert-match --files-without-match --count --file --files --not')
  if (isInverted || patterns.length === 0 || !patterns.every(isKnown)) return undefined
  // Groups and counts can make any part optional.
  if (patterns.some(({text}) => /\\?\(.*\)|\{|\\[xpPQu\d]/.test(text))) return undefined
  const alternatives = patterns
    .flatMap(({text}) => text.toLowerCase().split(/\\?\||\n/))
    .map((text) => text.replace(/\[.*\]|.\\?[?*]|\\./g, ' ').match(/\w+/g) ?? [])
  return (file) => {
    const text = textIfReadable(file)?.toLowerCase()
    return text === undefined || alternatives.some((words) => words.every((word) => text.includes(word)))
  }
}
