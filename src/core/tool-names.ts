/** Whether what a user wrote is the tool's own name in any letter case, a wildcard for it, or its MCP server. */
export function matchesOwnName(written: string, tool: string): boolean {
  const name = written.toLowerCase()
  const own = tool.toLowerCase()
  if (name.endsWith('*')) return own.startsWith(name.slice(0, -1))
  return name === own || (name.startsWith('mcp__') && own.startsWith(`${name}__`))
}

/** Splits `Read, Bash(git add *) Edit` at commas and spaces outside parentheses. */
export function splitToolList(text: string): string[] {
  const entries = ['']
  let depth = 0
  for (const character of text) {
    if (character === '(') depth++
    else if (character === ')') depth = Math.max(0, depth - 1)
    if (depth === 0 && /[\s,]/.test(character)) entries.push('')
    else entries[entries.length - 1] += character
  }
  return entries.filter(Boolean)
}

/** The `Bash` of `Bash(git add *)`. */
export const toolNameIn = (entry: string): string => entry.replace(/\(.*/s, '')
