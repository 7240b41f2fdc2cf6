/** `2026-03-01 14:05:09` in the local time zone; empty for a date that is not valid. */
export function localTime(when: Date | string | number): string {
  const date = new Date(when)
  const shifted: string | null = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()
  return (shifted ?? '').slice(0, 19).replace('T', ' ')
}

export const localMinute = (when: Date | string | number): string => localTime(when).slice(0, 16)
export const localDay = (when: Date | string | number): string => localTime(when).slice(0, 10)
