import {distance} from 'fastest-levenshtein'

const sortedLetters = (name: string): string => [...name].sort().join('')

/** The edit distance, lowered for swapped letters, a name's start, and the last part of a name such as `a:b`. */
function remoteness(typed: string, name: string): number {
  const edits = distance(typed, name)
  if (edits <= 2 && sortedLetters(typed) === sortedLetters(name)) return 0.5
  return name.startsWith(typed) || name.endsWith(`:${typed}`) ? Math.min(edits, 1) + edits / 100 : edits
}

/** The name that was most likely meant, if any is near. `keyOf` makes spellings of one name equal. */
export function nearestName(
  typed: string,
  names: readonly string[],
  keyOf = (name: string): string => name.toLowerCase(),
): string | undefined {
  const wanted = keyOf(typed.slice(0, 100))
  return names
    .map((name) => ({name, score: remoteness(wanted, keyOf(name))}))
    .filter(({score}) => score < Math.min(3, 1 + wanted.length / 4))
    .sort((a, b) => a.score - b.score)[0]?.name
}
