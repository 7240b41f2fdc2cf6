import {oneLine} from '../../core/text.js'
import {unknownCommand} from '../suggest.js'
import {CATEGORIES, type SlashCall, type SlashCommand, type SlashOutcome} from '../types.js'

const NAME_COLUMN = 24
const LINE_WIDTH = 80

const namesOf = ({name, aliases = []}: SlashCommand): string => [name, ...aliases].map((each) => `/${each}`).join(', ')

function rowOf(command: SlashCommand): string {
  const origin = ['project', 'user', 'plugin'].includes(command.source) ? ` (${command.plugin ?? command.source})` : ''
  const names = `  ${namesOf(command)} `.padEnd(NAME_COLUMN)
  const room = command.source === 'builtin' ? Number.POSITIVE_INFINITY : LINE_WIDTH - NAME_COLUMN
  return `${names}${oneLine(command.description, room)}${origin}`
}

function listCommands(commands: SlashCommand[]): string {
  const groups = new Map<string, string[]>(CATEGORIES.map((category) => [category, []]))
  for (const command of commands.filter(({hidden}) => !hidden)) {
    const rows = groups.get(command.category) ?? []
    rows.push(rowOf(command))
    groups.set(command.category, rows)
  }
  const sections = [...groups].filter(([, rows]) => rows.length > 0).map(([title, rows]) => [title, ...rows].join('\n'))
  return [...sections, 'Type /help <name> for more about one command.'].join('\n\n')
}

export function describeCommand(command: SlashCommand): string {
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

export function help({words: [name], table}: SlashCall): SlashOutcome {
  if (name === undefined) return {text: listCommands(table.list())}
  const command = table.find(name)
  if (!command) throw unknownCommand(name.replace(/^\//, ''), table.list())
  return {text: describeCommand(command)}
}
