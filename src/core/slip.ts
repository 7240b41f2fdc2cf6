/** A swap of two neighbours is one edit. Every run asks this of its settings, so it loads no library. */
function isWithin(edits: number, a: string, b: string): boolean {
  if (a === b) return true
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false
  let at = 0
  while (a[at] === b[at]) at++
  const after = (inA: number, inB: number): boolean => isWithin(edits - 1, a.slice(at + inA), b.slice(at + inB))
  return after(1, 1) || after(1, 0) || after(0, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && after(2, 2))
}

/** Whether `typed` is so near to `name` that it can hardly be another word. Longer names allow more slips. */
export function isSlipOf(typed: string, name: string): boolean {
  return isWithin(name.length < 7 ? 1 : name.length < 16 ? 2 : 3, typed, name)
}
