import {oneLine} from '../../core/text.js'
import {cellsOf} from '../../core/width.js'
import {
  CATEGORIES,
  describeCommand,
  type SlashCall,
  type SlashCommand,
  type SlashOutcome,
  unknownCommand,
} from '../../engine/commands/index.js'

const NAME_COLUMN = {least: 20, most: 32}
const DESCRIPTION_LENGTH = 56

const namesOf = ({name, aliases = []}: SlashCommand): string => [name, ...aliases].map((each) => `/${each}`).join(', ')

/** The names' column is as wide as a section needs, but one very long name does not widen it. */
function sectionOf(title: string, commands: SlashCommand[]): string {
  const widths = commands.map((command) => cellsOf(namesOf(command)))
  const column = Math.max(NAME_COLUMN.least, ...widths.filter((width) => width <= NAME_COLUMN.most))
  const rows = commands.map((command, index) => {
    const {source, plugin, description} = command
    const origin = ['project', 'user', 'plugin'].includes(source) ? ` (${plugin ?? source})` : ''
    const gap = ' '.repeat(Math.max(0, column - (widths[index] ?? 0)))
    const room = source === 'builtin' ? Number.POSITIVE_INFINITY : DESCRIPTION_LENGTH
    return `  ${namesOf(command)}${gap}  ${oneLine(description, room)}${origin}`
  })
  return [title, ...rows].join('\n')
}

function listCommands(commands: SlashCommand[]): string {
  const visible = commands.filter(({hidden}) => !hidden)
  const sections = [...new Set([...CATEGORIES, ...visible.map(({category}) => category)])].flatMap((title) => {
    const members = visible.filter(({category}) => category === title)
    return members.length > 0 ? sectionOf(title, members) : []
  })
  return [...sections, 'Type /help <name> for more about one command.'].join('\n\n')
}

export function help({words: [name], table}: SlashCall): SlashOutcome {
  if (name === undefined) return {text: listCommands(table.list())}
  const command = table.find(name)
  if (!command) throw unknownCommand(name.replace(/^\//, ''), table.list())
  return {text: describeCommand(command)}
}
