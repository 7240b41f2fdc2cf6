import type {Project} from '../../config/project.js'
import type {Bundle} from '../../core/bundle.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import type {SettingDefinition} from '../../core/setting.js'

/** An object is merged by its keys, so that several files and other plugins can each add an entry. */
function mergedValue(definition: SettingDefinition, {settings}: Project): unknown {
  const highest = settings.get(definition)
  if (!isJsonObject(highest)) return highest
  const values = settings.all(definition).map(({value}) => value)
  return Object.assign({}, definition.default, ...values.reverse())
}

/** A plugin's own settings, with their defaults. A value that its schema refuses throws a UsageError. */
function settingsOf({settings = []}: Bundle, project: Project): JsonObject {
  const entries = settings.map((each) => [each.key.split('.').at(-1), mergedValue(each, project)])
  return structuredClone(Object.fromEntries(entries.filter(([, value]) => value !== undefined)))
}

const isSet = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value)

/** Whether a plugin's hooks and tools take part in a run. */
export function isActive(bundle: Bundle, project: Project): boolean {
  if (!bundle.activatedBy) return true
  const own = settingsOf(bundle, project)
  return bundle.activatedBy.some((name) => isSet(name.startsWith('$') ? project.env[name.slice(1)] : own[name]))
}

/** What all of a plugin's code is told about the project. */
export function describeProject(bundle: Bundle, project: Project) {
  const {cwd, projectRoot} = project.workspace
  return {cwd, projectRoot, env: {...project.env}, settings: settingsOf(bundle, project)}
}
