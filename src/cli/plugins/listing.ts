import {UsageError} from '../../core/errors.js'
import {type Call, expectNoArguments, type SlashCall, type SlashOutcome} from '../../engine/commands/index.js'
import {userPluginsOf} from './discovery.js'
import type {LoadedPlugins} from './loaded.js'
import {describeMissing, missingPlugins} from './needed.js'
import {describePlugin, reportPlugins} from './report.js'

export async function listPlugins(call: Call<{json?: boolean}>, {config}: LoadedPlugins): Promise<void> {
  const project = call.openProject()
  const reports = reportPlugins(config, (await call.commands(project)).list(), project)
  const missing = missingPlugins(project)
  for (const problem of userPluginsOf(config).problems) call.warn(problem)
  if (missing.length > 0) call.warn(describeMissing(missing))
  call.report(call.flags.json, reports, () => reports.map(describePlugin).join('\n'))
}

export function showPlugins({args, table, conversation}: SlashCall, {config}: LoadedPlugins): SlashOutcome {
  if (!/^(list)?$/i.test(args))
    throw new UsageError(`/plugins only lists. Run "cc plugins ${args}" in a shell, then type /reload-plugins.`)
  return {text: reportPlugins(config, table.list(), conversation.project).map(describePlugin).join('\n')}
}

export async function reloadPlugins(call: SlashCall, plugins: LoadedPlugins): Promise<SlashOutcome> {
  expectNoArguments('reload-plugins', call.args)
  await plugins.reload(call.conversation.project)
  await call.table.reload()
  return {text: `Read the plugins again.\n${showPlugins(call, plugins).text}`}
}
