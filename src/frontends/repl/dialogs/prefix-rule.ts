/** Their first argument says what they do, so a rule for the program alone would allow anything. */
const DISPATCHERS =
  /^(np[mx]|pnp[mx]|yarn|bunx?|deno|node|uvx?|pipx?|poetry|python[\d.]*|ruby|perl|php|(ba|z)?sh|bundle|git|gh|cargo|go|docker|kubectl|make|just|dotnet|mvn|(\.\/)?gradlew?)$/
const PASSES_ON = /^(run|exec|dlx|compose|-m)$/

/** The start of the command in a rule such as `Bash(npx tape test/a.js)`, as a pattern: `npx tape *`. */
export function prefixPatternOf(rule: string): string | undefined {
  const words = /^Bash\((.+)\)$/s.exec(rule)?.[1]?.split(/\s+/) ?? []
  const [program, second = ''] = words
  if (program === undefined || program.includes('=')) return undefined
  const length = !DISPATCHERS.test(program) ? 1 : PASSES_ON.test(second) ? 3 : 2
  const kept = words.slice(0, length)
  // An option there, such as -c or -e, takes code.
  return kept.length < length || kept.at(-1)?.startsWith('-') ? undefined : `${kept.join(' ')} *`
}
