const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? ''
const isBlank = (line: string): boolean => indentOf(line) === line

/** What one level is as typed and in the file, when one of them uses tabs and the other spaces. */
function levelsOf(indents: Map<string, string>): [typed: string, real: string] | undefined {
  const levels = [...indents]
    .filter(([typed, real]) => typed !== '' || real !== '')
    .map(([typed, real]): [string, string] | undefined => {
      const [tabs, spaces] = typed.startsWith('\t') ? [typed, real] : [real, typed]
      const width = /^\t+$/.test(tabs) && /^ +$/.test(spaces) ? spaces.length / tabs.length : 0
      if (![2, 3, 4, 8].includes(width)) return undefined
      return tabs === typed ? ['\t', ' '.repeat(width)] : [' '.repeat(width), '\t']
    })
  return levels.every((level) => level && level.join() === levels[0]?.join()) ? levels[0] : undefined
}

/** `lines` in the indentation that the file has where the model typed `old`; undefined when that would be a guess. */
export function reindent(found: string[], old: string[], lines: string[]): string[] | undefined {
  const indents = new Map<string, string>()
  for (const [index, line] of old.entries()) {
    if (isBlank(line)) continue
    const real = indentOf(found[index] ?? '')
    if ((indents.get(indentOf(line)) ?? real) !== real) return undefined
    indents.set(indentOf(line), real)
  }
  if ([...indents].every(([typed, real]) => typed === real)) return lines
  const level = levelsOf(indents)
  const deepestFirst = [...indents].sort(([a], [b]) => b.length - a.length)
  const moved: string[] = []
  for (const line of lines) {
    const own = indentOf(line)
    const [typed, real] = deepestFirst.find(([indent]) => line.startsWith(indent)) ?? []
    if (isBlank(line)) moved.push(line)
    else if (level && own.replaceAll(level[0], '') === '') moved.push(own.replaceAll(...level) + line.slice(own.length))
    else if (typed === undefined || real === undefined) return undefined
    else if (line.startsWith(`${typed} `) && found.some((other) => other.startsWith('\t'))) return undefined
    else moved.push(real + line.slice(typed.length))
  }
  return moved
}
