import stringWidth from 'string-width'

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches the sequences that set colours
export const STYLE_CODE = /(\x1b\[[\d;:]*m)/g

/** Characters that always take one cell, or two, and join no neighbour. They spare most text the slow general rules. */
const NARROW =
  /^[ -~\xa0-\xa8\xaf-\u02ff\u2010-\u2027\u203a\u2190-\u2193\u2400-\u2426\u2500-\u25fc\u2800-\u28ff❯✔✗↳⏸]*$/
const WIDE = /^[\u3000-\u3029\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uff01-\uff60]*$/
/** Longer than any emoji sequence. */
const LONGEST_CHARACTER = 32

const segmenter = new Intl.Segmenter()
const standsAlone = (unit: string): boolean => unit === '\n' || NARROW.test(unit) || WIDE.test(unit)

export const withoutStyle = (text: string): string => text.replace(STYLE_CODE, '')

export function widthOf(styled: string): number {
  const text = withoutStyle(styled)
  return NARROW.test(text) ? text.length : WIDE.test(text) ? text.length * 2 : stringWidth(text)
}

/** What a person would call one character, such as a whole emoji. Empty at the end of the text. */
export function characterAt(text: string, index: number): string {
  if (standsAlone(text.charAt(index)) && standsAlone(text.charAt(index + 1))) return text.charAt(index)
  return segmenter.segment(text.slice(index, index + LONGEST_CHARACTER)).containing(0)?.segment ?? ''
}

export function characterBefore(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - LONGEST_CHARACTER), index)
  return segmenter.segment(before).containing(before.length - 1)?.segment ?? ''
}

/** One row cut to a width, with its styles kept. */
export function fit(styled: string, width: number): string {
  if (styled.length <= width * 8 && widthOf(styled) <= width) return styled
  let room = width - 1
  const parts = styled.split(STYLE_CODE).map((part, position) => {
    if (position % 2 === 1) return part
    if (room < 0) return ''
    for (let index = 0; index < part.length; ) {
      const character = characterAt(part, index)
      room -= widthOf(character)
      if (room < 0) return `${part.slice(0, index)}…`
      index += character.length
    }
    return part
  })
  return parts.join('')
}

export function padTo(styled: string, width: number): string {
  return styled + ' '.repeat(Math.max(0, width - widthOf(styled)))
}

/** Unstyled text cut into rows at any character, so that code keeps every space. */
export function chop(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text]
  const rows: string[] = []
  let [start, used] = [0, 0]
  for (let index = 0; index < text.length; ) {
    const character = characterAt(text, index)
    if (used > 0 && used + widthOf(character) > width) {
      rows.push(text.slice(start, index))
      ;[start, used] = [index, 0]
    }
    used += widthOf(character)
    index += character.length
  }
  return [...rows, text.slice(start)]
}
