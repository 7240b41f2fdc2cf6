import {CcError} from '../../core/errors.js'
import {lineAt} from '../../core/text.js'
import {codecOf} from './codec.js'
import {withLineEndsOf} from './line-ends.js'
import {findMatches, type Match} from './match.js'
import {Miss} from './miss.js'

export const MAX_REPLACEMENTS = 10_000
const MAX_PLACES_NAMED = 5

export interface EditInput {
  old_string: string
  new_string: string
  replace_all?: boolean
}

function adviceOnMissing(old: string): string {
  if (old.includes('\uFFFD'))
    return 'U+FFFD stands for bytes that are not UTF-8, and cannot be matched: choose text beside them.'
  if (/^\s*\d+\t/.test(old)) return 'Leave out the line numbers that read_file adds.'
  return 'Read the file again and copy the text exactly, with its indentation.'
}

function ambiguity(text: string, matches: Match[]): CcError {
  const lines = matches.slice(0, MAX_PLACES_NAMED).map(({start}) => lineAt(text, start))
  const count = matches.length > MAX_REPLACEMENTS ? `over ${MAX_REPLACEMENTS}` : matches.length
  return new CcError(
    `old_string occurs ${count} times (lines ${lines.join(', ')}${matches.length > lines.length ? ', …' : ''}). ` +
      'Add lines around it until it is unique, or set replace_all.',
  )
}

/** The bytes of a file after an edit. Every byte outside the matches stays as it was. */
export function splice(bytes: Buffer, edit: EditInput): {after: Buffer; count: number; firstLine: number} {
  const {units: text, unitsOf, bytesOf} = codecOf(bytes)
  const matches = findMatches(text, unitsOf(edit.old_string), unitsOf(edit.new_string), MAX_REPLACEMENTS + 1)
  const [first] = matches
  if (!first)
    throw new Miss(`old_string was not found. ${adviceOnMissing(edit.old_string)}`, edit.old_string, edit.new_string)
  if (matches.length > 1 && !edit.replace_all) throw ambiguity(text, matches)
  if (matches.length > MAX_REPLACEMENTS)
    throw new CcError(`old_string occurs over ${MAX_REPLACEMENTS} times, the limit for one edit. Use run_shell.`)

  // A model that spells out CR in the text that it matched is choosing the line ends itself.
  const isLiteral = ({start, end, replacement}: Match): boolean =>
    replacement.includes('\r') ||
    (edit.old_string.includes('\r') && text.slice(start, end) === unitsOf(edit.old_string))
  const parts: string[] = []
  let done = 0
  for (const match of matches) {
    if (match.start < done) continue
    parts.push(text.slice(done, match.start) + (isLiteral(match) ? match.replacement : withLineEndsOf(text, match)))
    done = match.end
  }
  return {after: bytesOf(parts.join('') + text.slice(done)), count: parts.length, firstLine: lineAt(text, first.start)}
}
