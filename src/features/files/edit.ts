import {isAscii, isUtf8} from 'node:buffer'
import {CcError} from '../../core/errors.js'
import type {ToolContext} from '../../core/tool.js'
import {encodingOf} from '../../platform/files.js'
import {isBinary, missing, shown} from '../../platform/inspect.js'
import {type Draft, draftOf, loadForChange} from './draft.js'
import {type EditInput, splice} from './splice.js'
import {draftWrite} from './write.js'

export function draftEdit(file: string, edit: EditInput, context: ToolContext): Draft {
  const before = loadForChange(file, context)
  const name = shown(file, context)
  if (edit.old_string === '') {
    if (before?.length) throw new CcError(`old_string is empty, but ${name} is not. Give the text to replace.`)
    return draftWrite(file, edit.new_string, context)
  }
  if (!before) throw missing(file, context)
  if (isBinary(before)) throw new CcError(`${name} is a binary file, which edit_file cannot change. Use run_code.`)
  if (edit.old_string === edit.new_string)
    throw new CcError('old_string and new_string are the same, so nothing would change. Give the new text.')

  const {after, count, firstLine} = splice(before, edit)
  const where = count > 1 ? `in ${count} places, from line ${firstLine}` : `at line ${firstLine}`
  const mixesEncodings = encodingOf(before) === 'utf-8' && !isUtf8(before) && !isAscii(Buffer.from(edit.new_string))
  const caveat = mixesEncodings ? ' The file is not UTF-8, but your new text was written as UTF-8. Tell the user.' : ''
  return draftOf(file, {before, after, report: `Edited ${name} ${where}.${caveat}`}, context)
}
