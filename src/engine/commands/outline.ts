// Subcommands, `/help name` and completion for any command that declares its flags: ours, or a plugin's.
import type {CommandInfo} from '../../core/commands.js'

/** As much of a command as a conversation shows. */
export interface Outline {
  /** The words after the slash command's own name; none for the command itself. */
  path: string[]
  /** Other such paths that reach it. */
  aliases: string[][]
  summary: string
  hidden?: boolean
  flags: {name: string; description?: string; takesValue: boolean; options?: readonly string[]}[]
  args: {name: string; required?: boolean; options?: readonly string[]}[]
}

/** A command, then those under it. */
export type Family<Member extends Outline> = [root: Member, ...subcommands: Member[]]

const MAX_DEPTH = 4

/** The deepest command that the leading words name, and the words that are left for it. */
export function resolveSubcommand<Member extends Outline>(
  [root, ...subcommands]: Family<Member>,
  words: string[],
): [Member, string[]] {
  const keyOf = (path: string[]): string => path.join(':').toLowerCase()
  for (let length = Math.min(words.length, MAX_DEPTH); length > 0; length--) {
    const key = keyOf(words.slice(0, length))
    const found = subcommands.find(({path, aliases}) => [path, ...aliases].some((each) => keyOf(each) === key))
    if (found) return [found, words.slice(length)]
  }
  return [root, words]
}

export function completionsOf(family: Family<Outline>, words: string[]): {value: string; description?: string}[] {
  const [{path, flags, args}, before] = resolveSubcommand(family, words.slice(0, -1))
  if (words.at(-1)?.startsWith('-')) return flags.map(({name, description}) => ({value: `--${name}`, description}))
  const flag = flags.find(({name}) => before.at(-1) === `--${name}`)
  if (flag?.takesValue) return (flag.options ?? []).map((value) => ({value}))
  const isChild = (other: Outline): boolean => other.path.length > 0 && other.path.slice(0, -1).join() === path.join()
  const children = family
    .filter((other) => !other.hidden && before.length === 0 && isChild(other))
    .map((child) => ({value: child.path.at(-1) as string, description: child.summary}))
  return [...children, ...(args[before.length]?.options ?? []).map((value) => ({value}))]
}

export function detailsOf(name: string, family: Family<Outline>): string {
  const describe = ({path, args, flags, hidden, summary}: Outline): string[] => {
    const words = [
      `/${name}`,
      ...path,
      ...args.map((arg) => (arg.required ? `<${arg.name}>` : `[${arg.name}]`)),
      ...flags.map((flag) => `[--${flag.name}${flag.takesValue ? ' <value>' : ''}]`),
    ]
    if (path.length === 0) return words.length > 1 ? [words.join(' ')] : []
    return hidden ? [] : [words.join(' '), `    ${summary}`]
  }
  return family.flatMap(describe).join('\n')
}

export function describeCommand(command: CommandInfo): string {
  const {name, aliases = [], usage, description, details, file, plugin} = command
  const lines = [
    `Usage: /${name} ${usage ?? ''}`.trimEnd(),
    description,
    aliases.length > 0 && `Aliases: ${aliases.map((alias) => `/${alias}`).join(', ')}`,
    (file ?? plugin) && `From: ${file ?? plugin}`,
    details && `\n${details}`,
  ]
  return lines.filter(Boolean).join('\n')
}
