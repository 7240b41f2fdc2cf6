import type {Command, Interfaces} from '@oclif/core'
import {isJsonObject, nonEmptyText} from '../../core/json.js'
import {oneLine} from '../../core/text.js'
import {
  type Completion,
  completionsOf,
  detailsOf,
  type Family,
  type Outline,
  resolveSubcommand,
  type SlashCommand,
} from '../../engine/commands/index.js'
import type {Completer} from '../../plugin-api.js'

const COMPLETION_LIMIT_MS = 3000

type Member = Outline & {command: Command.Loadable}

const withoutSlash = (name: string): string => name.replace(/^\//, '')

function memberOf(command: Command.Loadable, root: Command.Loadable): Member {
  const {id, summary, description, hidden, aliases = [], hiddenAliases = [], flags = {}, args = {}, slash} = command
  const isUnder = (other: string): boolean => other.startsWith(`${root.id}:`)
  const pathOf = (other: string): string[] => other.slice(root.id.length).split(':').slice(1)
  const only = isJsonObject(slash) && Array.isArray(slash.flags) ? slash.flags : undefined
  return {
    command,
    path: pathOf(id),
    aliases: [...aliases, ...hiddenAliases].filter(isUnder).map(pathOf),
    summary: oneLine((summary ?? description ?? '').split('\n', 1)[0] ?? '', 200),
    hidden,
    flags: Object.values(flags)
      .filter((flag) => !flag.hidden && (only?.includes(flag.name) ?? true))
      .map((flag) => ({...flag, description: flag.summary ?? flag.description, takesValue: flag.type === 'option'})),
    args: Object.values(args),
  }
}

/** `root` and the commands under it, such as `x:sub` under `x`, but for those with `slash = false`. */
function familyOf(root: Command.Loadable, plugin: Interfaces.Plugin): Family<Member> {
  const under = plugin.commands.filter(({id, slash}) => id.startsWith(`${root.id}:`) && slash !== false)
  return [memberOf(root, root), ...under.map((command) => memberOf(command, root))]
}

/** A plugin's own completer, which it has asked to have loaded while the user types. */
async function askedCompletions(root: Command.Loadable, words: string[], cwd: string): Promise<Completion[]> {
  const {quietly} = await import('./fence.js')
  return quietly(COMPLETION_LIMIT_MS, async () => {
    const choices = await ((await root.load()) as unknown as {complete: Completer}).complete(words, {cwd})
    return choices.map(({value, description}) => ({value: String(value), description: nonEmptyText(description)}))
  })
}

function commandOf(root: Command.Loadable, owner: Interfaces.Plugin, config: Interfaces.Config): SlashCommand {
  const slash = isJsonObject(root.slash) ? root.slash : {}
  const plugin = owner.name
  const name = withoutSlash(nonEmptyText(slash.name) ?? root.id)
  const family = familyOf(root, owner)
  return {
    name,
    aliases: [slash.aliases].flat().flatMap((alias) => (nonEmptyText(alias) ? withoutSlash(alias as string) : [])),
    description: family[0].summary,
    kind: slash.kind === 'prompt' || slash.kind === 'local-ui' ? slash.kind : 'local',
    category: nonEmptyText(slash.category) ?? 'Plugins',
    usage: nonEmptyText(slash.argumentHint),
    details: detailsOf(name, family),
    hidden: root.hidden,
    runsAtOnce: () => slash.readOnly === true,
    source: 'plugin',
    plugin,
    complete: async (words, {project}) => [
      ...completionsOf(family, words),
      ...(slash.complete === true ? await askedCompletions(root, words, project.workspace.cwd) : []),
    ],
    async run(call) {
      const {runOclifCommand} = await import('./slash-runner.js')
      const [{command}, argv] = resolveSubcommand(family, call.words)
      const declared = isJsonObject(command.slash) ? command.slash : slash
      return runOclifCommand({command, argv, config, plugin, name, isPrompt: declared.kind === 'prompt'}, call)
    },
  }
}

/** The oclif commands that declare `static slash`. Only manifests are read. */
export function oclifCommands(config: Interfaces.Config): SlashCommand[] {
  return config
    .getPluginsList()
    .flatMap((plugin) => plugin.commands.filter(({slash}) => slash).map((root) => commandOf(root, plugin, config)))
}
