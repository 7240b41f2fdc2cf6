import {UsageError} from '../../core/errors.js'
import {localDay} from '../../core/time.js'

/**
 * The local midnights around a day given as `2026-03-01`, `20260301`, `today`, `yesterday` or `7d` (ago).
 * Hours or minutes ago, such as `24h`, are a moment, which is both bounds.
 */
export function dayBounds(typed: string, flag: string): {start: number; end: number} {
  const text = typed
    .trim()
    .toLowerCase()
    .replace(/^today$/, '0d')
    .replace(/^yesterday$/, '1d')
  const [, amount, unit] =
    /^(\d{1,6}(?:\.\d+)?) ?(h|min)(?:ours?|rs?|utes?|s)?$/.exec(text) ?? /^(\d{1,6})(m)$/.exec(text) ?? []
  if (unit) {
    const moment = Date.now() - Number(amount) * (unit === 'h' ? 3_600_000 : 60_000)
    return {start: moment, end: moment}
  }
  const [, year, month, day] = /^(\d{4})-?(\d\d)-?(\d\d)$/.exec(text) ?? []
  const daysAgo = /^\d{1,5}(?=d$)/.exec(text)?.[0]
  const date = daysAgo ? new Date() : new Date(Number(year), Number(month) - 1, Number(day))
  if (!daysAgo && localDay(date) !== `${year}-${month}-${day}`)
    throw new UsageError(
      `${flag} takes a day, such as 2026-03-01, today, yesterday or 7d, or a time ago, such as 24h, not "${typed}".`,
    )
  const midnight = (shift: number): number =>
    new Date(date.getFullYear(), date.getMonth(), date.getDate() - Number(daysAgo ?? 0) + shift).getTime()
  return {start: midnight(0), end: midnight(1)}
}
