import type {Layer} from '../../config/layers.js'
import type {NestedLayer} from '../../config/nested.js'
import type {Project} from '../../config/project.js'
import {settingError} from '../../config/settings.js'
import type {Bundle} from '../../core/bundle.js'
import {isActive} from '../plugins/settings.js'
import {type HookConfig, readHooks} from './config.js'
import {EVENTS, findEvent} from './events.js'
import {DISABLE_ALL_HOOKS, HOOKS, MANAGED_HOOKS_ONLY} from './settings.js'

const PLUGIN_TIMEOUT_SECONDS = 10

/** Why only the machine's managed hooks run, if that is so. */
export function restrictionOf({settings, safeMode}: Project): string | undefined {
  if (safeMode) return '--safe-mode'
  if (settings.get(MANAGED_HOOKS_ONLY)) return MANAGED_HOOKS_ONLY.key
  return settings.get(DISABLE_ALL_HOOKS) ? DISABLE_ALL_HOOKS.key : undefined
}

/** The hooks in force, highest settings file first. A PreToolUse hook that cannot be read throws a UsageError. */
export function loadHooks(project: Project): HookConfig {
  const config: HookConfig = {hooks: [], problems: []}
  const disabled = project.settings.find(DISABLE_ALL_HOOKS)
  if (disabled?.value && disabled.layer.scope === 'managed') return config
  const managedOnly = restrictionOf(project) !== undefined
  for (const layer of project.settings.layers)
    for (const key of Object.keys(layer.values).filter(findEvent)) {
      const problem = `"${key}" is not a setting, so its hooks are skipped. Write them as {"hooks": {"PreToolUse": [...]}}.`
      config.problems.push(settingError(layer, [key], problem).message)
    }
  for (const {value, layer} of project.settings.all(HOOKS))
    if (!managedOnly || layer.scope === 'managed' || (layer.folder && !stopsOtherFolders(project)))
      readHooks(value, layer, project, config)
  for (const bundle of managedOnly ? [] : project.bundles) {
    readPluginHooks(bundle, project, config)
    readHookFiles(bundle, project, config)
  }
  return config
}

function readHookFiles({hookFiles = [], variables}: Bundle, project: Project, config: HookConfig): void {
  for (const file of hookFiles) {
    const read: HookConfig = {hooks: [], problems: config.problems}
    readHooks(file.values.hooks, {...file, scope: 'plugin', trusted: true}, project, read)
    config.hooks.push(...read.hooks.map((hook) => ({...hook, variables})))
  }
}

/** A plugin's hooks are checked as those of a settings file are. */
function readPluginHooks(bundle: Bundle, project: Project, config: HookConfig): void {
  if (!bundle.hooks?.length || !isActive(bundle, project)) return
  const layer: Layer = {scope: 'plugin', file: `${bundle.root}/package.json`, text: '', values: {}, trusted: true}
  for (const {event, matcher, timeout, module} of bundle.hooks) {
    const usual = Math.min(PLUGIN_TIMEOUT_SECONDS, EVENTS[findEvent(event) ?? 'Stop'].timeoutSeconds)
    const command = `${bundle.plugin}: ${module.file.replace(`${bundle.root}/`, '')}`
    const read: HookConfig = {hooks: [], problems: config.problems}
    readHooks({[event]: {matcher, hooks: [{command, timeout: timeout ?? usual}]}}, layer, project, read)
    config.hooks.push(...read.hooks.map((hook) => ({...hook, inProcess: {bundle, module}})))
  }
}

/** A project's `disableAllHooks` is about its own hooks and the user's, and never lifts another folder's guards. */
function stopsOtherFolders(project: Project): boolean {
  const restriction = restrictionOf(project)
  if (restriction !== DISABLE_ALL_HOOKS.key) return restriction !== undefined
  return project.settings.find(DISABLE_ALL_HOOKS)?.layer.scope !== 'project'
}

/** The hooks of another repository's settings file, trusted or not. */
export function hooksOfNested(layer: NestedLayer, project: Project): HookConfig {
  const config: HookConfig = {hooks: [], problems: []}
  const written = layer.withheldHooks ?? layer.values.hooks
  if (written && !stopsOtherFolders(project)) readHooks(written, layer, project, config)
  return config
}
