import {createRequire} from 'node:module'
import path from 'node:path'
import {Plugin, settings} from '@oclif/core'

/** The text of an oclif.manifest.json, with its commands in a stable order. */
function textOf({commands, version}) {
  const sorted = Object.entries(commands).sort(([a], [b]) => (a < b ? -1 : 1))
  return `${JSON.stringify({commands: Object.fromEntries(sorted), version}, null, 2)}\n`
}

/** A built plugin's manifest, which oclif reads from its classes. */
export async function manifestOf(root) {
  settings.enableAutoTranspile = false
  const plugin = new Plugin({
    root,
    type: 'core',
    ignoreManifest: true,
    errorOnManifestCreate: true,
    respectNoCacheDefault: true,
  })
  await plugin.load()
  return textOf(plugin.manifest)
}

/** Our own manifest, whose commands come from the features' registry. */
export async function ownManifest(root) {
  const require = createRequire(path.join(root, 'package.json'))
  const {name, version} = require('./package.json')
  return textOf({commands: await require('./dist/cli/manifest.js').manifestCommands(name), version})
}
