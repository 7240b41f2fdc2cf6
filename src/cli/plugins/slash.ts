import {UsageError} from '../../core/errors.js'
import {expectNoArguments} from '../../engine/commands/choices.js'
import type {BuiltIn, SlashCall, SlashOutcome} from '../../engine/commands/types.js'
import {describePlugin} from './report.js'

function listPlugins({args, table}: SlashCall): SlashOutcome {
  if (!/^(list)?$/i.test(args))
    throw new UsageError(`/plugins only lists. Run "cc plugins ${args}" in a shell, then type /reload-plugins.`)
  return {text: table.plugins().map(describePlugin).join('\n')}
}

async function reloadPlugins(call: SlashCall): Promise<SlashOutcome> {
  expectNoArguments('reload-plugins', call.args)
  await call.table.reloadPlugins()
  return {text: `Read the plugins again.\n${listPlugins(call).text}`}
}

export const PLUGIN_COMMANDS: BuiltIn[] = [
  {
    name: 'plugins',
    description: 'List the plugins and their commands',
    kind: 'local',
    category: 'Tools',
    load: async () => listPlugins,
  },
  {
    name: 'reload-plugins',
    description: 'Pick up plugins that were added, changed or removed',
    kind: 'local-ui',
    category: 'Tools',
    load: async () => reloadPlugins,
  },
]
