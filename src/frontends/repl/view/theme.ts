import type {ThemeName} from '../../../config/repl-preferences.js'

export type Paint = (text: string) => string
type Colour = 'accent' | 'good' | 'bad' | 'caution' | 'keyword' | 'literal'

export interface Theme extends Record<Colour | 'bold' | 'dim' | 'italic' | 'underline' | 'struck' | 'marked', Paint> {
  hasColour: boolean
}

/** `auto` takes the terminal's own palette, which suits whatever background it has. */
const PALETTES: Record<Exclude<ThemeName, 'mono'>, Record<Colour, number>> = {
  auto: {accent: 6, good: 2, bad: 1, caution: 3, keyword: 5, literal: 3},
  dark: {accent: 117, good: 114, bad: 210, caution: 221, keyword: 183, literal: 216},
  light: {accent: 25, good: 28, bad: 160, caution: 130, keyword: 90, literal: 94},
}

const unchanged: Paint = (text) => text

/** An inner style that ends with the same code must not end the outer one. */
function style(open: string | number, close: number): Paint {
  const [start, end] = [`\x1b[${open}m`, `\x1b[${close}m`]
  return (text) => text && start + text.replaceAll(end, end + start) + end
}

/** `plain` writes no escape sequence at all, for pipes and dumb terminals. */
export function themeNamed(name: ThemeName | 'plain'): Theme {
  const palette = name === 'plain' || name === 'mono' ? undefined : PALETTES[name]
  const shape = (open: number, close: number): Paint => (name === 'plain' ? unchanged : style(open, close))
  const colour = (role: Colour): Paint =>
    palette ? style(palette[role] < 8 ? 30 + palette[role] : `38;5;${palette[role]}`, 39) : unchanged
  return {
    hasColour: palette !== undefined,
    accent: colour('accent'),
    good: colour('good'),
    bad: colour('bad'),
    caution: colour('caution'),
    keyword: colour('keyword'),
    literal: colour('literal'),
    bold: shape(1, 22),
    dim: shape(2, 22),
    italic: shape(3, 23),
    underline: shape(4, 24),
    struck: shape(9, 29),
    marked: shape(7, 27),
  }
}
