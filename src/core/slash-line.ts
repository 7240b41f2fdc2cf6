export interface SlashLine {
  /** Without the slash; empty for a bare `/`. */
  name: string
  args: string
}

/** Undefined for a line that does not begin with a slash. */
export function parseSlashLine(line: string): SlashLine | undefined {
  const [head, name] = /^\s*\/(\S*)/.exec(line) ?? []
  return head === undefined || name === undefined ? undefined : {name, args: line.slice(head.length).trim()}
}

/** Names are compared in this form. */
export function nameKey(name: string): string {
  return name.normalize().toLowerCase()
}

/** A word as it must be typed to stay one argument. */
export function quoteArgument(word: string): string {
  if (/^[^\s"']+$/.test(word)) return word
  // Backslashes before a quote would escape it, so they get single quotes of their own.
  return `"${word.replace(/(\\*)("|$)/g, (_, run, quote) => (run && `"'${run}'"`) + (quote && '\\"'))}"`
}

/** The REPL's `! command` and `# note`. A pasted document may begin with a Markdown image or heading, which is neither. */
export function shortcutOf(line: string): 'shell' | 'note' | undefined {
  if (/^!(?!\[[^ [])/.test(line)) return 'shell'
  return /^#( [^\n]*)?$/.test(line) ? 'note' : undefined
}
