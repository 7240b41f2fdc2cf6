import {readDefinitions} from '../../../config/definitions.js'
import type {DefinitionKind} from '../../../core/bundle.js'
import {isJsonObject, valueAt} from '../../../core/json.js'
import {oneLine} from '../../../core/text.js'
import {describeServer, type Summary} from '../summary.js'
import type {ClaudePlugin} from './plugin.js'

/** With their commands, since those are what installing the plugin lets run. */
function describeHooks(table: unknown): string[] {
  return Object.entries(isJsonObject(table) ? table : {}).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group) => {
      const matcher = valueAt(group, 'matcher')
      return [valueAt(group, 'hooks') ?? group].flat().map((hook) => {
        const action = valueAt(hook, 'command') ?? valueAt(hook, 'url') ?? valueAt(hook, 'type') ?? hook
        return `${event}${matcher ? ` on ${matcher}` : ''} (${oneLine(String(action), 200)})`
      })
    }),
  )
}

/** What a plugin in Claude Code's format adds. `problems` are those of its files that cannot be loaded. */
export function summaryOfClaudePlugin({contents, found}: ClaudePlugin): {summary: Summary; problems: string[]} {
  const problems: string[] = []
  const namesOf = (kind: DefinitionKind): string[] => {
    const read = readDefinitions(
      [{source: 'plugin', trusted: true, folder: found.root, paths: contents?.paths ?? {}}],
      kind,
    )
    problems.push(...read.problems.map((text) => text.replace(`${found.root}/`, '').replace(/\.$/, '')))
    return read.definitions.map(({name}) => name)
  }
  // The command table names the commands, so only their problems are wanted here.
  namesOf('commands')
  const summary = {
    ...{tools: [], providers: [], observer: [], rules: [], settings: []},
    hooks: contents?.hookFiles.flatMap(({values}) => describeHooks(values.hooks)) ?? [],
    mcpServers: Object.entries(contents?.mcpServers ?? {}).map(describeServer),
    languageServers: Object.entries(contents?.lspServers ?? {}).map(describeServer),
    skills: namesOf('skills'),
    agents: namesOf('agents'),
    outputStyles: namesOf('output-styles'),
    notLoaded: [...(contents?.unread ?? []), ...problems],
  }
  return {summary, problems}
}
