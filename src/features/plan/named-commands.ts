// Finds what looks like a shell command in the words of a step.

const MAX_COMMANDS = 20
const MAX_TEXT_CHARACTERS = 10_000
const FENCED = /^[ \t]*(?:```|~~~)(\w*)\n([\s\S]*?)^[ \t]*(?:```|~~~)/gm
const SHELL_LANGUAGE = /^(|sh|bash|zsh|shell|console)$/i
const SPAN = /(\b(?:run|execute) )?`([^`\n]+)`/gi
const WITH_ARGUMENTS = /^(\w+=\S* +)*[a-z./~][\w./~+-]* +[^\s=({:]/
const DECLARATION =
  /^(const|let|var|function|def|class|import|export|return|async|await|new|if|for|type|interface|fn|func)\b/
/** Where prose may turn into a command: after "run", at a word with a flag, or at a name that is no English word. */
const IN_PROSE =
  /(?<=\b(?:[Rr]un|[Ee]xecute|via|with|using):? +["']?)(?=[a-z.])|(?<![\w./-])(?=[a-z][\w-]* +--?[a-z]|(?:git|sudo|rm|npm|npx|pnpm|yarn|pip|cargo|docker|kubectl|terraform|curl|ssh) )/g

export interface NamedCommand {
  line: string
  /** It was not marked as code, so it may be plain words. */
  isProse?: boolean
}

export function namedCommands(written: string): NamedCommand[] {
  const found: NamedCommand[] = []
  const add = (line: string): void => void found.push({line: line.trim().replace(/^\$ /, '')})
  const prose = written
    .slice(0, MAX_TEXT_CHARACTERS)
    .replace(FENCED, (_, language: string, code: string) => {
      if (SHELL_LANGUAGE.test(language))
        for (const line of code.replace(/\\\n/g, ' ').split('\n')) if (/^\s*[^\s#]/.test(line)) add(line)
      return '\n'
    })
    .replace(SPAN, (_, cue: string | undefined, code: string) => {
      const line = code.trim().replace(/^\$ /, '')
      if (cue || (WITH_ARGUMENTS.test(line) && !DECLARATION.test(line))) add(line)
      return '\n'
    })
  for (const {index} of prose.matchAll(IN_PROSE)) {
    const [line = ''] = prose.slice(index).split(/[\n,;()"']|[.:](?:\s|$)| (?:and|then|to|so) /, 1)
    if (line.trim()) found.push({line: line.trim(), isProse: true})
  }
  return found.slice(0, MAX_COMMANDS)
}
