import {UsageError} from './errors.js'

export const DAY_MS = 86_400_000
const UNIT_MS: Record<string, number> = {ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS}
const PART = /(\d+(?:\.\d+)?)\s*(ms|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*/g
/** Node's timers fire at once when given more than 2^31 ms. */
const LONGEST_MS = 24 * DAY_MS

/** Milliseconds in `90`, `30s` or `1h30m`; a bare number is seconds. Anything else is refused, never half read. */
export function parseDuration(text: string, name: string): number {
  const spelled = text
    .trim()
    .toLowerCase()
    .replace(/^[\d.]+$/, '$&s')
  let total = 0
  const rest = spelled.replace(PART, (_part, amount: string, unit: string) => {
    total += Number(amount) * (UNIT_MS[unit] ?? UNIT_MS[unit.charAt(0)] ?? 0)
    return ''
  })
  if (rest !== '' || total < 1 || total > LONGEST_MS)
    throw new UsageError(`${name} takes a duration from 1ms to 24d, such as 90, 30s, 5m or 1h30m, not "${text}".`)
  return Math.round(total)
}

/** Whether a word is written as a duration, with its units. */
export function isDuration(word: string): boolean {
  return word !== '' && word.toLowerCase().replace(PART, '') === ''
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`
  const seconds = Math.round(ms / 1000)
  const parts = [
    [Math.floor(seconds / 3600), 'h'],
    [Math.floor(seconds / 60) % 60, 'm'],
    [seconds % 60, 's'],
  ]
  return parts
    .filter(([amount]) => amount !== 0)
    .map((part) => part.join(''))
    .join('')
}

/** Time that is still passing, in whole seconds. */
export function formatElapsed(ms: number): string {
  return ms < 1000 ? '0s' : formatDuration(ms - (ms % 1000))
}
