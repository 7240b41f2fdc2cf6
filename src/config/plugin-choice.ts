// Which of the plugins on this machine take part in a project.
import type {Bundle} from '../core/bundle.js'
import {isJsonObject} from '../core/json.js'
import {defineSetting} from '../core/setting.js'
import {inMainWorkTree} from '../platform/git.js'
import {isInside} from '../platform/paths.js'
import type {Layer} from './layers.js'
import {type Setting, valueIn} from './settings.js'

export const ENABLED_PLUGINS = defineSetting({
  key: 'enabledPlugins',
  section: 'General',
  schema: {type: 'object', additionalProperties: {type: ['boolean', 'array']}},
  expected: 'an object such as {"NAME@MARKETPLACE": true}',
  merge: 'each',
  description:
    'Switches [plugins](marketplaces.md#switching-plugins-on-and-off) on or off, and names those a project needs',
})

/** The switch in force for each plugin. Our config.json outranks Claude Code's user settings, which we leave alone. */
export function pluginSwitches(layers: readonly Layer[]): Map<string, Setting<boolean>> {
  const ranked = [...layers.filter(({scope}) => scope !== 'user'), ...layers.filter(({scope}) => scope === 'user')]
  const switches = new Map<string, Setting<boolean>>()
  for (const layer of ranked) {
    const table = valueIn(layer, ENABLED_PLUGINS)
    for (const [id, value] of Object.entries(isJsonObject(table) ? table : {}))
      if (!switches.has(id)) switches.set(id, {value: value !== false, layer})
  }
  return switches
}

/** One bundle for each plugin that is installed for this folder: the first that has its id. */
export function installedFor(bundles: readonly Bundle[], {cwd, gitRoot}: {cwd: string; gitRoot?: string}): Bundle[] {
  const here = bundles.filter(
    ({onlyIn}) => !onlyIn || isInside(onlyIn, cwd) || isInside(onlyIn, inMainWorkTree(cwd, gitRoot)),
  )
  return here.filter((bundle) => !bundle.id || here.find(({id}) => id === bundle.id) === bundle)
}

export function activeBundles(
  bundles: readonly Bundle[],
  layers: readonly Layer[],
  where: {cwd: string; gitRoot?: string},
): Bundle[] {
  if (bundles.every(({id}) => !id)) return [...bundles]
  const switches = pluginSwitches(layers)
  return installedFor(bundles, where)
    .filter(({id, optIn}) => !id || (switches.get(id)?.value ?? !optIn))
    .map((bundle) => bundle.open?.() ?? bundle)
}
