// `formatMinimum` and its kin bound dates and times. They are in no draft, so the validator lacks them.
import {format as knownFormats, type Schema} from '@cfworker/json-schema'

type Moment = (text: string) => number

const dateTime: Moment = (text) => Date.parse(text)
const time: Moment = (text) => Date.parse(`2020-01-01T${text}`)
const MOMENTS = new Map<unknown, Moment>([
  ['date', dateTime],
  ['date-time', dateTime],
  ['iso-date-time', dateTime],
  ['time', time],
  ['iso-time', (text) => time(text.replace(/([zZ]|[+-][\d:]+)?$/, 'Z'))],
])

const BOUNDS: [keyword: string, words: string, holds: (difference: number) => boolean][] = [
  ['formatMinimum', 'no earlier than', (difference) => difference >= 0],
  ['formatMaximum', 'no later than', (difference) => difference <= 0],
  ['formatExclusiveMinimum', 'later than', (difference) => difference > 0],
  ['formatExclusiveMaximum', 'earlier than', (difference) => difference < 0],
]

/** A schema for each bound that `part` sets. Throws for a bound that cannot be checked. */
export function formatBounds(part: Schema): Schema[] {
  return BOUNDS.filter(([keyword]) => keyword in part).map(([keyword, words, holds]) => {
    const bound: unknown = part[keyword]
    const momentOf = MOMENTS.get(part.format)
    if (!momentOf || typeof bound !== 'string' || Number.isNaN(momentOf(bound)))
      throw new Error(`"${keyword}" needs a "format" of date, time or date-time, and a value in that format`)
    // A format is the validator's only extension point. The name says all that the check does, so no two can clash.
    const format = `must be a ${part.format} ${words} ${bound}`
    knownFormats[format] = (text) => holds(momentOf(text) - momentOf(bound))
    return {format}
  })
}
