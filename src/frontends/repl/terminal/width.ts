import {cellsOf, hasPlainWidth} from '../../../core/width.js'

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches the sequences that set colours
export const STYLE_CODE = /(\x1b\[[\d;:]*m)/g

/** Longer than any emoji sequence. */
const LONGEST_CHARACTER = 32

/** Moving a longer word to the next row would leave more of a hole than it is worth. */
export const LONGEST_WHOLE_WORD = 20

const segmenter = new Intl.Segmenter()
const standsAlone = (unit: string): boolean => unit === '\n' || hasPlainWidth(unit)

export const withoutStyle = (text: string): string => text.replace(STYLE_CODE, '')

export const widthOf = (styled: string): number => cellsOf(withoutStyle(styled))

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

/** Unstyled text cut into rows, so that code keeps every space. A word of up to `wholeWords` cells is not split. */
export function chop(text: string, width: number, wholeWords = 0): string[] {
  if (widthOf(text) <= width) return [text]
  const rows: string[] = []
  let [start, used] = [0, 0]
  for (let index = 0; index < text.length; ) {
    const character = characterAt(text, index)
    if (used > 0 && used + widthOf(character) > width) {
      const word = character === ' ' ? '' : text.slice(start, index).split(' ').at(-1) || ''
      const moved = widthOf(word) < Math.min(wholeWords, width / 2) && word.length < index - start ? word : ''
      rows.push(text.slice(start, index - moved.length))
      ;[start, used] = [index - moved.length, widthOf(moved)]
    }
    used += widthOf(character)
    index += character.length
  }
  return [...rows, text.slice(start)]
}
