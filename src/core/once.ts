/** Passes each distinct text on the first time only, for a problem that is met again at every read. */
export function oncePerText(tell: (text: string) => void): (text: string) => undefined {
  const told = new Set<string>()
  return (text) => {
    if (!told.has(text)) tell(text)
    told.add(text)
  }
}
