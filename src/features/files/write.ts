import {plural} from '../../core/text.js'
import type {ToolContext} from '../../core/tool.js'
import {isBinary, shown} from '../../platform/inspect.js'
import {codecOf} from './codec.js'
import {type Draft, draftOf, loadForChange} from './draft.js'

/** The model sees neither a BOM nor CRLF, so a file that it rewrites keeps both. */
function inStyleOf(before: Buffer, content: string): Buffer {
  const {units, unitsOf, bytesOf} = codecOf(before)
  const allCrlf = units.includes('\r\n') && !/(?<!\r)\n/.test(units)
  const text = bytesOf('').length > 0 ? content.replace(/^\uFEFF/, '') : content
  return bytesOf(unitsOf(allCrlf && !text.includes('\r') ? text.replaceAll('\n', '\r\n') : text))
}

export function draftWrite(file: string, content: string, context: ToolContext): Draft {
  const before = loadForChange(file, context)
  const after = before && !isBinary(before) ? inStyleOf(before, content) : Buffer.from(content)
  const report = `${before ? 'Replaced' : 'Created'} ${shown(file, context)} (${plural(after.length, 'byte')}).`
  return draftOf(file, {before, after, report}, context)
}
