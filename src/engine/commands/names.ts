import {nameKey} from '../../core/slash-line.js'
import type {SlashCommand} from './types.js'

function describe({source, plugin, file}: SlashCommand): string {
  return file ?? (plugin ? `the plugin ${plugin}` : source === 'builtin' ? 'a built-in command' : `an ${source} prompt`)
}

/** Gives out names: to earlier tiers first, and within a tier to names before aliases. */
export class Names {
  /** Each under a name that reaches it, and with only the aliases that do. */
  readonly commands: SlashCommand[] = []
  readonly clashes: string[] = []
  private readonly owners = new Map<string, SlashCommand>()

  constructor(tiers: SlashCommand[][]) {
    for (const tier of tiers) {
      const named = tier.map((command) => ({command, listed: this.claimName(command)}))
      for (const {command, listed} of named) if (listed) this.claimAliases(listed, command.aliases ?? [])
    }
  }

  find(name: string): SlashCommand | undefined {
    return this.owners.get(nameKey(name))
  }

  private claimName(command: SlashCommand): SlashCommand | undefined {
    const qualified = [command.source, command.plugin].flatMap((prefix) => (prefix ? `${prefix}:${command.name}` : []))
    const free = [command.name, ...qualified].filter((name) => !this.find(name))
    const [name] = free
    const winner = this.find(command.name)
    if (winner) {
      const way = name ? `Type /${name} for it, or rename it.` : 'Rename it.'
      this.clashes.push(`/${command.name} from ${describe(command)} is shadowed by ${describe(winner)}. ${way}`)
    }
    if (name === undefined) return undefined
    const listed = {...command, name, aliases: []}
    for (const each of free) this.owners.set(nameKey(each), listed)
    this.commands.push(listed)
    return listed
  }

  private claimAliases(command: SlashCommand, aliases: string[]): void {
    for (const alias of aliases) {
      const winner = this.find(alias)
      if (winner === command) continue
      if (winner)
        this.clashes.push(`The alias /${alias} of /${command.name} is taken by ${describe(winner)}. Rename it.`)
      else {
        this.owners.set(nameKey(alias), command)
        command.aliases?.push(alias)
      }
    }
  }
}
