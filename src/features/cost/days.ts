import {UsageError} from '../../core/errors.js'
import {localDay} from '../../core/time.js'

/** The local midnights around a day given as `2026-03-01`, `20260301`, `today`, `yesterday` or `7d` (ago). */
export function dayBounds(typed: string, flag: string): {start: number; end: number} {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/^today$/, '0d')
    .replace(/^yesterday$/, '1d')
  const [, year, month, day] = /^(\d{4})-?(\d\d)-?(\d\d)$/.exec(text) ?? []
  const daysAgo = /^\d{1,5}(?=d$)/.exec(text)?.[0]
  const date = daysAgo ? new Date() : new Date(Number(year), Number(month) - 1, Number(day))
  if (!daysAgo && localDay(date) !== `${year}-${month}-${day}`)
    throw new UsageError(`${flag} takes a day, such as 2026-03-01, today, yesterday or 7d, not "${typed}".`)
  const midnight = (shift: number): number =>
    new Date(date.getFullYear(), date.getMonth(), date.getDate() - Number(daysAgo ?? 0) + shift).getTime()
  return {start: midnight(0), end: midnight(1)}
}
