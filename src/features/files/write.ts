import {CcError} from '../../core/errors.js'
import {plural} from '../../core/text.js'
import type {CallContext} from '../../engine/registry.js'
import {decodeText, resolveLinks, statOf} from '../../platform/files.js'
import {isBinary, missing, shown} from '../../platform/inspect.js'
import {isInside} from '../../platform/paths.js'
import {codecOf} from './codec.js'
import {type Draft, draftOf, isKnown, loadForChange, refuseStale} from './draft.js'
import {refusePlaceholder} from './placeholder.js'

/** The model sees neither a BOM nor CRLF, so a file that it rewrites keeps both. */
function inStyleOf(before: Buffer, content: string): Buffer {
  const {units, unitsOf, bytesOf} = codecOf(before)
  const allCrlf = units.includes('\r\n') && !/(?<!\r)\n/.test(units)
  const text = bytesOf('').length > 0 ? content.replace(/^\uFEFF/, '') : content
  return bytesOf(unitsOf(allCrlf && !text.includes('\r') ? text.replaceAll('\n', '\r\n') : text))
}

/** The bytes that are to stand in place of a whole file. Throws where that would lose what the model has not seen. */
export function replacementFor(
  file: string,
  before: Buffer | undefined,
  content: string,
  context: CallContext,
): Buffer {
  const {cwd} = context.workspace
  // Otherwise a write would quietly bring back an empty shell of the project.
  if (isInside(cwd, file) && !statOf(cwd)) throw missing(file, context)
  if (!before) return Buffer.from(content)
  const name = shown(file, context)
  const after = isBinary(before) ? Buffer.from(content) : inStyleOf(before, content)
  if (before.length === 0 || after.equals(before)) return after
  refuseStale(file, context)
  if (!isKnown(file, context) && !context.conversation.checkpoints.canRestore(resolveLinks(file)))
    throw new CcError(`${name} exists, you have not read it, and no checkpoint could bring it back. Read it first.`)
  refusePlaceholder(name, decodeText(before), content)
  return after
}

export function draftWrite(file: string, content: string, context: CallContext): Draft {
  const before = loadForChange(file, context)
  const after = replacementFor(file, before, content, context)
  const report = `${before ? 'Replaced' : 'Created'} ${shown(file, context)} (${plural(after.length, 'byte')}).`
  return draftOf(file, {before, after, report, isKnown: true}, context)
}
