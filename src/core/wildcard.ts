/** The literal pieces between the stars of a pattern. `\*` is a star itself. */
export function piecesOf(pattern: string): string[] {
  return pattern.split(/(?<!\\)\*/).map((piece) => piece.replaceAll('\\*', '*'))
}

/** Whether the text is these pieces with anything between them. It never backtracks. */
export function matchesPieces(pieces: readonly string[], text: string): boolean {
  const first = pieces[0] ?? ''
  if (pieces.length === 1) return text === first
  if (!text.startsWith(first)) return false
  let position = first.length
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, position)
    if (found < 0) return false
    position = found + piece.length
  }
  const last = pieces.at(-1) ?? ''
  return text.length - last.length >= position && text.endsWith(last)
}

export function matchesWildcard(pattern: string, text: string): boolean {
  return matchesPieces(piecesOf(pattern.toLowerCase()), text.toLowerCase())
}
