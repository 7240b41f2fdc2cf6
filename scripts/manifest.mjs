import {createRequire} from 'node:module'
import path from 'node:path'
import {Plugin, settings} from '@oclif/core'

/** The text of a built plugin's oclif.manifest.json, with its commands in a stable order. */
export async function manifestOf(root, registered = {}) {
  settings.enableAutoTranspile = false
  const plugin = new Plugin({
    root,
    type: 'core',
    ignoreManifest: true,
    errorOnManifestCreate: true,
    respectNoCacheDefault: true,
  })
  await plugin.load()
  const commands = Object.entries({...plugin.manifest.commands, ...registered}).sort(([a], [b]) => (a < b ? -1 : 1))
  return `${JSON.stringify({...plugin.manifest, commands: Object.fromEntries(commands)}, null, 2)}\n`
}

/** Our own manifest, whose commands come from the features' registry. */
export async function ownManifest(root) {
  const require = createRequire(path.join(root, 'package.json'))
  return manifestOf(root, await require('./dist/cli/manifest.js').manifestCommands(require('./package.json').name))
}
