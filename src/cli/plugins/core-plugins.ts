import fs from 'node:fs'
import path from 'node:path'
import {type Interfaces, Plugin} from '@oclif/core'
import {CcError} from '../../core/errors.js'
import {ancestorsOf} from '../../platform/paths.js'
import {ROOT_AS_GIVEN, useManifest} from '../oclif-workarounds.js'
import {MANIFEST} from './manifest.js'

async function pluginAt(root: string, isRoot: boolean): Promise<Plugin> {
  const read = <Content>(name: string): Content => JSON.parse(fs.readFileSync(path.join(root, name), 'utf8'))
  const plugin = new Plugin({root, isRoot, ...ROOT_AS_GIVEN, pjson: read<Interfaces.PJSON>('package.json')})
  useManifest(plugin, read(MANIFEST))
  await plugin.load()
  plugin.type = 'core'
  for (const command of plugin.commands) command.pluginType = 'core'
  return plugin
}

/** This package and the oclif plugins that it lists. oclif's own search for them takes a sixth of a start. */
export async function corePlugins(root: string): Promise<Plugin[]> {
  const own = await pluginAt(root, true)
  const listed = (own.pjson.oclif.plugins ?? []).map((name) => {
    const folder = ancestorsOf(root)
      .map((ancestor) => path.join(ancestor, 'node_modules', name))
      .find(fs.existsSync)
    if (!folder) throw new CcError(`The package ${name} is missing from this install. Install cc again.`)
    return pluginAt(folder, false)
  })
  return [own, ...(await Promise.all(listed))]
}
