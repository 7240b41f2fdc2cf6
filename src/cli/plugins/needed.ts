// The plugins that a project's settings name, and this machine lacks.
import path from 'node:path'
import {installedFor, pluginSwitches} from '../../config/plugin-choice.js'
import type {Project} from '../../config/project.js'
import {valueAt} from '../../core/json.js'
import {EXTRA_MARKETPLACES} from './settings.js'
import {type Source, writtenSource} from './source.js'

/** The settings of a project that is not trusted name none. */
export function missingPlugins({settings, options, workspace, safeMode}: Project): string[] {
  if (safeMode) return []
  const present = installedFor(options.bundles ?? [], workspace)
  const isPresent = (wanted: string): boolean =>
    present.some(({id, plugin}) => (id ? id === wanted : plugin === wanted.replace(/(?<!^)@.*/, '')))
  return [...pluginSwitches(settings.layers)]
    .filter(([id, {value, layer}]) => value && layer.scope !== 'user' && layer.scope !== 'config' && !isPresent(id))
    .map(([id]) => id)
}

/** `NAME@MARKETPLACE` in its parts. An npm scope or a URL does not fit. */
export function listedAs(id: string): {name: string; marketplace: string} | undefined {
  const [, name, marketplace] = /^([^@/:\s]+)@([^@/:\s]+)$/.exec(id) ?? []
  return name && marketplace ? {name, marketplace} : undefined
}

/** Where the settings say that a marketplace is. A folder in a project's file is taken from the project's root. */
export function declaredSource({settings, workspace}: Project, marketplace: string): Source | undefined {
  const setting = settings.all(EXTRA_MARKETPLACES).find(({value}) => Object.hasOwn(value, marketplace))
  if (!setting) return undefined
  const {value, layer} = setting
  const folder = ['project', 'local', 'flag'].includes(layer.scope) ? workspace.projectRoot : path.dirname(layer.file)
  const inner = valueAt(value[marketplace], 'source')
  return writtenSource(inner, 'marketplace', folder) ?? writtenSource(value[marketplace], 'marketplace', folder)
}

export function describeMissing(ids: string[]): string {
  const how = ids.every(listedAs)
    ? '"cc plugins install"'
    : '"cc plugins install", with the address of any that has no marketplace'
  return `This project needs plugins that are not installed: ${ids.join(', ')}. Run ${how}.`
}
