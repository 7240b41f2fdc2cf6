import {distance} from 'fastest-levenshtein'
import {CcError} from '../../core/errors.js'
import {clip, lineAt} from '../../core/text.js'
import {findMatches} from './match.js'

const MAX_PROBES = 6
const MAX_COMPARED_LINES = 100_000
const MAX_COMPARED_CHARACTERS = 120
const MAX_SHOWN_LINES = 12
const LEAST_LIKENESS = 0.5
/** Shorter text, such as a closing brace, is somewhere in every file. */
const LEAST_TELLING_LENGTH = 6

const keyOf = (line: string): string => line.trim().slice(0, MAX_COMPARED_CHARACTERS)

function likeness(wanted: string, line: string): number {
  if (line.includes(wanted)) return 1
  const longest = Math.max(wanted.length, line.length)
  if (Math.min(wanted.length, line.length) < longest * LEAST_LIKENESS) return 0
  return 1 - distance(wanted, line) / longest
}

/** The index of the line at which `wanted` fits best. Its longest lines vote. */
function nearestStart(keys: string[], wanted: string[]): number | undefined {
  const votes = new Map<number, number>()
  const probes = [...wanted.entries()].filter(([, key]) => key !== '').sort(([, a], [, b]) => b.length - a.length)
  for (const [offset, probe] of probes.slice(0, MAX_PROBES))
    for (const [index, key] of keys.entries()) {
      const like = likeness(probe, key)
      if (like >= LEAST_LIKENESS) votes.set(index - offset, (votes.get(index - offset) ?? 0) + like ** 2 * probe.length)
    }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0]
}

/** Only ever shown: an edit is never made by likeness. */
function nearestLines(text: string, old: string): string | undefined {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/, MAX_COMPARED_LINES)
  const [keys, wanted] = [lines.map(keyOf), old.trimEnd().split('\n').map(keyOf)]
  const start = nearestStart(keys, wanted)
  if (start === undefined) return undefined
  const firstDifference = wanted.findIndex((key, index) => key !== keys[start + index])
  const skipped = wanted.length + 2 > MAX_SHOWN_LINES ? Math.max(0, firstDifference - 2) : 0
  const from = Math.max(0, Math.min(start + skipped, lines.length) - 1)
  const shown = lines.slice(from, from + Math.min(wanted.length + 2, MAX_SHOWN_LINES))
  return shown.map((line, index) => `${from + index + 1}\t${clip(line, 300)}`).join('\n')
}

/** Text to be replaced that is not in the file. The message itself quotes nothing of the file. */
export class Miss extends CcError {
  constructor(
    message: string,
    private readonly old: string,
    private readonly replacement: string,
  ) {
    super(message)
  }

  /** With what the file has in its place, for a model that may read the file. */
  explainedBy(text: string): CcError {
    const {old, replacement, message} = this
    const isTelling = replacement.trim().length >= LEAST_TELLING_LENGTH && !old.includes(replacement.trim())
    const [made, again] = isTelling ? findMatches(text, replacement, replacement, 2) : []
    if (made && !again)
      return new CcError(
        `${message}\nThe new text is already there, at line ${lineAt(text, made.start)}. If that is the place, the change is made.`,
      )
    const near = nearestLines(text, old)
    return new CcError(near ? `${message}\nThe nearest lines are:\n${near}` : message)
  }
}
