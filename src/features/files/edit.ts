import {isAscii, isUtf8} from 'node:buffer'
import {CcError, messageOf} from '../../core/errors.js'
import type {CallContext} from '../../engine/registry.js'
import {decodeText, encodingOf} from '../../platform/files.js'
import {isBinary, missing, shown} from '../../platform/inspect.js'
import {type Draft, draftOf, isKnown, loadForChange, refuseStale} from './draft.js'
import {Miss} from './miss.js'
import {type EditInput, splice} from './splice.js'
import {draftWrite} from './write.js'

export function encodingCaveat(before: Buffer, newText: string): string {
  const mixesEncodings = encodingOf(before) === 'utf-8' && !isUtf8(before) && !isAscii(Buffer.from(newText))
  return mixesEncodings ? ' The file is not UTF-8, but your new text was written as UTF-8. Tell the user.' : ''
}

/** Adds the nearest lines to a miss, unless the rules keep the file from being read. */
export function explainingMiss<Result>(file: string, bytes: Buffer, context: CallContext, edit: () => Result): Result {
  try {
    return edit()
  } catch (error) {
    throw error instanceof Miss && context.mayRead(file) ? error.explainedBy(decodeText(bytes)) : error
  }
}

function edited(file: string, before: Buffer, edit: EditInput, context: CallContext): {after: Buffer; where: string} {
  if (edit.old_string === '')
    throw new CcError(`old_string is empty, but ${shown(file, context)} is not. Give the text to replace.`)
  if (edit.old_string === edit.new_string)
    throw new CcError('old_string and new_string are the same, so nothing would change. Give the new text.')
  const {after, count, firstLine} = explainingMiss(file, before, context, () => splice(before, edit))
  if (after.equals(before)) throw new CcError(`The new text is already there, at line ${firstLine}. Nothing changed.`)
  // One match shows that the model knows the place. Several may include some that it has never seen.
  if (count > 1) refuseStale(file, context)
  return {after, where: count > 1 ? `in ${count} places, from line ${firstLine}` : `at line ${firstLine}`}
}

/** Each edit works on what the one before it left. If one fails, none is made. */
export function draftEdits(file: string, edits: readonly EditInput[], context: CallContext): Draft {
  const before = loadForChange(file, context)
  const name = shown(file, context)
  const [first] = edits
  if (edits.length === 1 && first?.old_string === '' && !before?.length)
    return draftWrite(file, first.new_string, context)
  if (!before) throw missing(file, context)
  if (isBinary(before)) throw new CcError(`${name} is a binary file, which edit_file cannot change. Use run_code.`)
  let after = before
  const places = edits.map((edit, index) => {
    try {
      const result = edited(file, after, edit, context)
      after = result.after
      return result.where
    } catch (error) {
      throw edits.length === 1 ? error : new CcError(`Edit ${index + 1} failed, so none was made. ${messageOf(error)}`)
    }
  })
  const caveat = encodingCaveat(before, edits.map(({new_string}) => new_string).join(''))
  const report = `Edited ${name} ${places.join(', ')}.${caveat}`
  return draftOf(file, {before, after, report, isKnown: isKnown(file, context)}, context)
}
