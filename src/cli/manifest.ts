// The build writes our commands into oclif.manifest.json from here, so that help and completion load no command.
import type {Interfaces} from '@oclif/core'
import type {Arg, Command, Flag, StringFlag} from '../engine/commands/index.js'
import type {Feature} from '../engine/registry.js'
import {featuresOf} from './setup.js'

const idOf = (name: string): string => name.replaceAll(' ', ':')

function cachedFlag(name: string, flag: Flag): object {
  const {aliases, char, dependsOn, description, exclusive, helpGroup, hidden} = flag
  const common = {aliases, char, dependsOn, description, exclusive, helpGroup, hidden, name}
  if (flag.type === 'boolean') return {...common, allowNo: flag.allowNo === true, type: 'boolean'}
  const {helpValue = flag.type === 'dollars' ? 'USD' : undefined, multiple = false} = flag
  return {...common, default: flag.default, helpValue, multiple, options: (flag as StringFlag).options, type: 'option'}
}

const cachedArg = (name: string, arg: Arg): object => ({...arg, name})

function mapped<Value>(table: Readonly<Record<string, Value>>, change: (name: string, value: Value) => object): object {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(name, value)]))
}

function cachedCommand(command: Command, feature: Feature, pluginName: string) {
  const {name, description, summary, usage, examples, hidden, strict = true} = command
  return {
    id: idOf(name),
    feature: feature.name,
    aliases: (command.aliases ?? []).map(idOf),
    hiddenAliases: (command.hiddenAliases ?? []).map(idOf),
    ...{description, summary, usage, examples, hidden, strict},
    args: mapped(command.args ?? {}, cachedArg),
    flags: mapped(command.flags ?? {}, cachedFlag),
    ...{pluginAlias: pluginName, pluginName, pluginType: 'core'},
  }
}

export async function manifestCommands(pluginName: string): Promise<object> {
  const entries: Record<string, object> = {}
  // Only running a command reads the config, which cannot be loaded before there is a manifest.
  for (const feature of featuresOf({} as Interfaces.Config))
    for (const command of (await feature.commands?.())?.default ?? []) {
      if (command.shell === false) continue
      const cached = cachedCommand(command, feature, pluginName)
      if (cached.id in entries) throw new Error(`Two commands are named "${command.name}". Rename one.`)
      entries[cached.id] = cached
    }
  return entries
}
