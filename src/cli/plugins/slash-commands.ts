import type {Command, Interfaces} from '@oclif/core'
import {isJsonObject} from '../../core/json.js'
import {oneLine} from '../../core/text.js'
import type {Completion, SlashCommand} from '../../engine/commands/types.js'
import type {Completer} from '../../plugin-api.js'

const COMPLETION_LIMIT_MS = 3000

const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)
const withoutSlash = (name: string): string => name.replace(/^\//, '')

function summaryOf({summary, description}: Command.Loadable): string {
  return oneLine((summary ?? description ?? '').split('\n', 1)[0] ?? '', 200)
}

/** The commands under `root`, such as `x:sub` under `x`, but for those with `slash = false`. */
function subcommandsOf(root: Command.Loadable, plugin: Interfaces.Plugin): Command.Loadable[] {
  return plugin.commands.filter(({id, slash}) => id.startsWith(`${root.id}:`) && slash !== false)
}

/** One of our own commands may list, in `slash.flags`, the only flags that apply in a conversation. */
function flagsOf({flags = {}, slash}: Command.Loadable): Command.Flag.Cached[] {
  const only = isJsonObject(slash) && Array.isArray(slash.flags) ? slash.flags : undefined
  return Object.values(flags).filter(({name, hidden}) => !hidden && (only?.includes(name) ?? true))
}

/** The deepest command that the leading words name, and the words that are left for it. */
function resolve(
  root: Command.Loadable,
  subcommands: Command.Loadable[],
  words: string[],
): [Command.Loadable, string[]] {
  for (let length = Math.min(words.length, 4); length > 0; length--) {
    const id = [root.id, ...words.slice(0, length)].join(':').toLowerCase()
    const found = subcommands.find(({id: own, aliases = [], hiddenAliases = []}) =>
      [own, ...aliases, ...hiddenAliases].some((name) => name.toLowerCase() === id),
    )
    if (found) return [found, words.slice(length)]
  }
  return [root, words]
}

function completionsOf(root: Command.Loadable, subcommands: Command.Loadable[], words: string[]): Completion[] {
  const [command, before] = resolve(root, subcommands, words.slice(0, -1))
  const flags = flagsOf(command)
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
      ...flagsOf(command).map((flag) => `[--${flag.name}${flag.type === 'option' ? ' <value>' : ''}]`),
    ]
    if (command === root) return words.length > 1 ? [words.join(' ')] : []
    return command.hidden ? [] : [words.join(' '), `    ${summaryOf(command)}`]
  }
  return [root, ...subcommands].flatMap(describe).join('\n')
}

/** A plugin's own completer, which it has asked to have loaded while the user types. */
async function askedCompletions(root: Command.Loadable, words: string[], cwd: string): Promise<Completion[]> {
  const {quietly} = await import('./fence.js')
  return quietly(COMPLETION_LIMIT_MS, async () => {
    const choices = await ((await root.load()) as unknown as {complete: Completer}).complete(words, {cwd})
    return choices.map(({value, description}) => ({value: String(value), description: textOf(description)}))
  })
}

function commandOf(root: Command.Loadable, owner: Interfaces.Plugin, config: Interfaces.Config): SlashCommand {
  const slash = isJsonObject(root.slash) ? root.slash : {}
  const own = owner.name === config.name
  const plugin = own ? undefined : owner.name
  const name = withoutSlash(textOf(slash.name) ?? root.id)
  const kind = slash.kind === 'prompt' || slash.kind === 'local-ui' ? slash.kind : 'local'
  const subcommands = subcommandsOf(root, owner)
  return {
    name,
    aliases: [slash.aliases].flat().flatMap((alias) => (textOf(alias) ? withoutSlash(alias as string) : [])),
    description: summaryOf(root),
    kind,
    category: textOf(slash.category) ?? (own ? 'Tools' : 'Plugins'),
    usage: textOf(slash.argumentHint),
    details: detailsOf(root, subcommands, name),
    hidden: root.hidden,
    runsAtOnce: () => own && slash.runsAtOnce === true,
    source: own ? 'builtin' : 'plugin',
    plugin,
    complete: async (words, {project}) => [
      ...completionsOf(root, subcommands, words),
      ...(slash.complete === true ? await askedCompletions(root, words, project.workspace.cwd) : []),
    ],
    async load() {
      const {runOclifCommand} = await import('./slash-runner.js')
      return (call) => {
        const [command, argv] = resolve(root, subcommands, call.words)
        const declared = isJsonObject(command.slash) ? command.slash : slash
        return runOclifCommand({command, argv, config, plugin, name, isPrompt: declared.kind === 'prompt'}, call)
      }
    },
  }
}

/** The oclif commands that declare `static slash`. Only manifests are read. */
export function oclifCommands(config: Interfaces.Config): {own: SlashCommand[]; plugins: SlashCommand[]} {
  const commands = config
    .getPluginsList()
    .flatMap((plugin) => plugin.commands.filter(({slash}) => slash).map((root) => commandOf(root, plugin, config)))
  return {
    own: commands.filter(({source}) => source === 'builtin'),
    plugins: commands.filter(({source}) => source === 'plugin'),
  }
}
