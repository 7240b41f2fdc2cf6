/** Characters that always take one cell, or two, and join no neighbour. They spare most text the slow general rules. */
const NARROW =
  /^[ -~\xa0-\xa8\xaf-\u02ff\u2010-\u2027\u203a\u2190-\u2193\u2400-\u2426\u2500-\u25fc\u2800-\u28ff❯✔✗↳⏸]*$/
const WIDE = /^[\u3000-\u3029\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uff01-\uff60]*$/

export const hasPlainWidth = (text: string): boolean => NARROW.test(text) || WIDE.test(text)

/** How many cells of a terminal one line takes. */
export function cellsOf(text: string): number {
  if (NARROW.test(text)) return text.length
  if (WIDE.test(text)) return text.length * 2
  // Loaded here, since building its emoji pattern would slow every start.
  return (require('string-width') as typeof import('string-width')).default(text)
}
