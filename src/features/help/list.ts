import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'

export async function listSlashCommands(call: Call<{json?: boolean}>): Promise<void> {
  const table = await call.commands()
  const commands = table
    .list()
    .filter(({hidden}) => !hidden)
    .map(({name, aliases = [], description, kind, source, category, usage, plugin, file}) => {
      return {name, aliases, description, kind, source, category, usage, plugin, file}
    })
  for (const problem of table.problems()) call.warn(problem)
  call.report(call.flags.json, commands, () =>
    formatTable(commands.map(({name, source, description}) => [`/${name}`, source, oneLine(description)])),
  )
}
