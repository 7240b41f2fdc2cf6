import {CcCommand, jsonFlag} from '../../cli/command.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import {openSlashTable} from '../../engine/commands/table.js'

export default class SlashList extends CcCommand {
  static override description = 'List the slash commands: built-in, macros, plugins and skills'
  static override examples = ['<%= config.bin %> slash list', '<%= config.bin %> slash list --json']
  static override flags = {...jsonFlag}

  async run(): Promise<void> {
    const {flags} = await this.parse(SlashList)
    const table = openSlashTable({config: this.config, project: this.openProject(), warn: () => {}})
    const commands = table
      .list()
      .filter(({hidden}) => !hidden)
      .map(({name, aliases = [], description, kind, source, category, usage, plugin, file}) => {
        return {name, aliases, description, kind, source, category, usage, plugin, file}
      })
    for (const problem of table.problems()) this.warn(problem)
    this.report(flags.json, commands, () =>
      formatTable(commands.map(({name, source, description}) => [`/${name}`, source, oneLine(description)])),
    )
  }
}
