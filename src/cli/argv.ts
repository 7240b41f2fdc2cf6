import type {Interfaces} from '@oclif/core'

/** For a flag whose value may be left out: what stands for it then, and whether the next word is one. */
export type OptionalValues = Record<string, {bare: string; accepts(word: string): boolean}>

/** `-p`, `-pc` and `--name[=value]` are flags; `- a list item` and `--- a/file` are text. */
const FLAG = /^(?:-[a-zA-Z]\S*|--[a-zA-Z][\w-]*(?:=.*)?)$/s

export const isFlag = (word: string): boolean => FLAG.test(word)

function spellingsWithValue(flags: Interfaces.FlagInput): Set<string> {
  return new Set(
    Object.entries(flags)
      .filter(([, flag]) => flag.type === 'option')
      .flatMap(([name, {char, aliases = []}]) => [...[name, ...aliases].map((long) => `--${long}`), `-${char}`]),
  )
}

/** How many words at the start are flags and their values. */
export function leadingFlags(words: readonly string[], flags: Interfaces.FlagInput): number {
  const takesValue = spellingsWithValue(flags)
  let count = 0
  for (let word = words[0]; word !== undefined && isFlag(word); word = words[count])
    count += takesValue.has(word) ? 2 : 1
  return count
}

/** Spells a command line so that oclif takes a prompt for a prompt, whatever it begins with. */
export function plainArgv(
  argv: readonly string[],
  flags: Interfaces.FlagInput,
  optional: OptionalValues = {},
): string[] {
  const takesValue = spellingsWithValue(flags)
  const words = [...argv]
  const options: string[] = []
  const texts: string[] = []
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const value = word.startsWith('--') && Object.hasOwn(optional, word.slice(2)) ? optional[word.slice(2)] : undefined
    if (word === '--') texts.push(...words.splice(0))
    else if (!isFlag(word)) texts.push(word)
    else if (value)
      options.push(word, words[0] !== undefined && value.accepts(words[0]) ? (words.shift() as string) : value.bare)
    else options.push(word, ...(takesValue.has(word) ? words.splice(0, 1) : []))
  }

  return texts.length > 0 ? [...options, '--', ...texts] : options
}
