/** At most `length` UTF-16 units, never ending in half a character. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, '')}…`
}

/** A cut that saves less than this is not worth its note, or the call that fetches the rest. */
export const SMALLEST_CUT = 500

/** Widens a gap in text or bytes to whole lines, on each side where that costs under half of what is kept. */
export function gapAtLineEnds(
  text: Pick<string, 'indexOf' | 'lastIndexOf' | 'length'>,
  from: number,
  to: number,
): [from: number, to: number] {
  const [before, after] = [text.lastIndexOf('\n', from - 1) + 1, text.indexOf('\n', to - 1) + 1]
  return [before > from / 2 ? before : from, after > 0 && after < (to + text.length) / 2 ? after : to]
}

/** Keeps the start and, since a log says most there, the end. */
export function clipMiddle(text: string, length: number): string {
  if (text.length <= length + SMALLEST_CUT) return text
  const third = Math.floor(length / 3)
  const [from, to] = gapAtLineEnds(text, third, text.length - length + third)
  const gap = `\n[… ${formatCount(to - from)} characters left out …]\n`
  return (text.slice(0, from).replace(/\n$/, '') + gap + text.slice(to)).toWellFormed()
}

export function oneLine(text: string, length = 100): string {
  return clip(
    text
      .slice(0, length * 20)
      .replace(/\s+/g, ' ')
      .trim(),
    length,
  )
}

/** Shows control characters as their pictures, so that nobody's text can drive the terminal. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, (control) => {
    const code = control.charCodeAt(0)
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, '0')}`
  })
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',')
}

/** One word of a POSIX shell line, whatever the text holds. */
export function shellQuote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`
}

/** The number of the line that holds this offset, from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}

/** A Markdown code block that no backticks in the text can end. */
export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat((text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3))
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`
}

/** Spellings of one name, in any letter case and with any separator, are equal under this. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')
