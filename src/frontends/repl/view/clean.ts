import {printable} from '../../../core/text.js'

/** Anyone's text, made safe to draw and to measure. */
export const clean = (text: string): string => printable(text).replaceAll('\t', '    ')
