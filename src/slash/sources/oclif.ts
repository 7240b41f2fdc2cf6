import type {Command, Interfaces} from '@oclif/core'
import {isJsonObject} from '../../core/json.js'
import {oneLine} from '../../core/text.js'
import type {Completion, SlashCommand} from '../types.js'

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)
const withoutSlash = (name: string): string => name.replace(/^\//, '')

function summaryOf({summary, description}: Command.Loadable): string {
  return oneLine((summary ?? description ?? '').split('\n', 1)[0] ?? '', 200)
}

/** The commands under `root`, such as `x:sub` under `x`, in the same plugin. */
function subcommandsOf(root: Command.Loadable, config: Interfaces.Config): Command.Loadable[] {
  return config.commands.filter(({id, pluginName}) => id.startsWith(`${root.id}:`) && pluginName === root.pluginName)
}

/** The deepest command that the leading words name, and the words that are left for it. */
function resolve(
  root: Command.Loadable,
  subcommands: Command.Loadable[],
  words: string[],
): [Command.Loadable, string[]] {
  for (let length = Math.min(words.length, 4); length > 0; length--) {
    const id = [root.id, ...words.slice(0, length)].join(':').toLowerCase()
    const found = subcommands.find((command) => command.id.toLowerCase() === id)
    if (found) return [found, words.slice(length)]
  }
  return [root, words]
}

function completionsOf(root: Command.Loadable, subcommands: Command.Loadable[], words: string[]): Completion[] {
  const [command, before] = resolve(root, subcommands, words.slice(0, -1))
  const flags = Object.values(command.flags ?? {}).filter(({hidden}) => !hidden)
  if (words.at(-1)?.startsWith('-'))
    return flags.map(({name, summary, description}) => ({value: `--${name}`, description: summary ?? description}))
  const flag = flags.find(({name}) => before.at(-1) === `--${name}`)
  if (flag?.type === 'option') return (flag.options ?? []).map((value) => ({value}))
  const children = subcommands
    .filter(({id, hidden}) => !hidden && before.length === 0 && id.startsWith(`${command.id}:`))
    .map((child) => ({value: child.id.slice(command.id.length + 1), description: summaryOf(child)}))
    .filter(({value}) => !value.includes(':'))
  const options = Object.values(command.args ?? {})[before.length]?.options ?? []
  return [...children, ...options.map((value) => ({value}))]
}

function detailsOf(root: Command.Loadable, subcommands: Command.Loadable[], name: string): string {
  const describe = (command: Command.Loadable): string[] => {
    const words = [
      `/${name}${command.id.slice(root.id.length).replaceAll(':', ' ')}`,
      ...Object.values(command.args ?? {}).map((arg) => (arg.required ? `<${arg.name}>` : `[${arg.name}]`)),
      ...Object.values(command.flags ?? {})
        .filter(({hidden}) => !hidden)
        .map((flag) => `[--${flag.name}${flag.type === 'option' ? ' <value>' : ''}]`),
    ]
    if (command === root) return words.length > 1 ? [words.join(' ')] : []
    return command.hidden ? [] : [words.join(' '), `    ${summaryOf(command)}`]
  }
  return [root, ...subcommands].flatMap(describe).join('\n')
}

function commandOf(root: Command.Loadable, config: Interfaces.Config): SlashCommand {
  const slash = isJsonObject(root.slash) ? root.slash : {}
  const own = root.pluginName === config.name
  const name = withoutSlash(textOf(slash.name) ?? root.id)
  const kind = slash.kind === 'prompt' || slash.kind === 'local-ui' ? slash.kind : 'local'
  const subcommands = subcommandsOf(root, config)
  return {
    name,
    aliases: [slash.aliases].flat().flatMap((alias) => (textOf(alias) ? withoutSlash(alias as string) : [])),
    description: summaryOf(root),
    kind,
    category: textOf(slash.category) ?? (own ? 'Tools' : 'Plugins'),
    usage: textOf(slash.argumentHint),
    details: detailsOf(root, subcommands, name),
    hidden: root.hidden,
    source: own ? 'builtin' : 'plugin',
    plugin: own ? undefined : root.pluginName,
    complete: (words) => completionsOf(root, subcommands, words),
    async load() {
      const {runOclifCommand} = await import('./oclif-runner.js')
      return (call) => {
        const [command, argv] = resolve(root, subcommands, call.words)
        const declared = isJsonObject(command.slash) ? command.slash : slash
        return runOclifCommand({command, argv, config, own, name, isPrompt: declared.kind === 'prompt'}, call)
      }
    },
  }
}

/** The oclif commands that declare `static slash`. Only manifests are read. */
export function oclifCommands(config: Interfaces.Config): {own: SlashCommand[]; plugins: SlashCommand[]} {
  // oclif lists a command once more under each of its command-line aliases.
  const isAlias = ({id, aliases, hiddenAliases}: Command.Loadable): boolean =>
    aliases?.includes(id) || hiddenAliases?.includes(id)
  const commands = config.commands
    .filter((command) => command.slash && !isAlias(command))
    .map((command) => commandOf(command, config))
  return {
    own: commands.filter(({source}) => source === 'builtin'),
    plugins: commands.filter(({source}) => source === 'plugin'),
  }
}
