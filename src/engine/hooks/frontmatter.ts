import path from 'node:path'
import {type Definition, loadDefinitions} from '../../config/definitions.js'
import type {Layer} from '../../config/layers.js'
import {Project} from '../../config/project.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {type Hook, type HookConfig, readHooks} from './config.js'
import {restrictionOf} from './load.js'

function plain(value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [String(key), plain(item)]))
  return Array.isArray(value) ? value.map(plain) : value
}

function whyWithheld({source, withheld, isShared}: Definition, project: Project): string | undefined {
  const restriction = restrictionOf(project)
  if (restriction) return `because of ${restriction}`
  // The file may have been written since the run judged the project's trust.
  const hasLapsed = (): boolean => !new Project(project.host, project.options, project.catalog).trust.trusted
  if (!withheld.includes('hooks') && !(source === 'project' && hasLapsed())) return undefined
  return isShared ? 'until it is in .claude/skills' : 'until you run "cc trust"'
}

/** The hooks of a skill, macro or agent. A guard among them that cannot be read throws a UsageError. */
export function hooksOfDefinition(definition: Definition, project: Project, warn: (text: string) => void): Hook[] {
  const {file, fields, source, pluginVariables} = definition
  const field = fields.get('hooks')
  if (!field?.written.trim() && !definition.withheld.includes('hooks')) return []
  const reason = whyWithheld(definition, project)
  if (reason) warn(`The hooks in ${file} are not run ${reason}.`)
  if (reason || !field) return []
  if (field.value === undefined || field.repeated)
    throw new UsageError(`${file}: "hooks" must be given once, as valid YAML. Check its indentation and quotes.`)

  const layer: Layer = {scope: source === 'project' ? source : 'user', file, text: '', values: {}, trusted: true}
  const config: HookConfig = {hooks: [], problems: []}
  readHooks(plain(field.value), layer, project, config)
  for (const problem of config.problems) warn(problem)
  const folder = path.dirname(file)
  return config.hooks.map((hook) => ({
    ...hook,
    scriptFolders: [...(hook.scriptFolders ?? []), folder],
    variables: {CLAUDE_SKILL_DIR: folder, ...pluginVariables},
  }))
}

/** The hooks of every skill, macro and agent, although each holds only once its file is used. */
export function hooksInFrontmatter(project: Project): HookConfig {
  const problems: string[] = []
  const hooks = (['skills', 'commands', 'agents'] as const)
    .flatMap((kind) => loadDefinitions(project, kind).definitions)
    .flatMap((definition) => {
      try {
        return hooksOfDefinition(definition, project, (text) => problems.push(text))
      } catch (error) {
        problems.push(messageOf(error))
        return []
      }
    })
  return {hooks, problems}
}

/** The hooks of a skill or macro that a resumed session used earlier, as its file is now. */
export function hooksOfFile(file: string, project: Project, warn: (text: string) => void): Hook[] {
  const definition = (['skills', 'commands'] as const)
    .flatMap((kind) => loadDefinitions(project, kind).definitions)
    .find((candidate) => candidate.file === file)
  if (definition) return hooksOfDefinition(definition, project, warn)
  warn(`This session used the hooks in ${file}. That file is no longer loaded, so they are not run.`)
  return []
}
