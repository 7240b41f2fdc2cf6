import path from 'node:path'
import type {Config, Interfaces} from '@oclif/core'
import type {Host} from '../core/host.js'
import {describeHost} from '../platform/host.js'
import {prepareOclif} from './oclif-workarounds.js'
import {configWithPlugins} from './plugins/discovery.js'
import {pluginsFolder} from './plugins/registry.js'

export {bundlesOf} from './plugins/discovery.js'

export function hostOf(config: Interfaces.Config): Host {
  return describeHost({...process.env}, config.root, config.version)
}

function pluginDirsIn(argv: string[]): string[] {
  const words = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv
  return words.flatMap((word, at) =>
    words[at - 1] === '--plugin-dir' ? word : (/^--plugin-dir=(.*)/s.exec(word)?.[1] ?? []),
  )
}

export async function loadConfig(argv: string[]): Promise<Config> {
  // The entry script is bin/run.js; this file's own place depends on how the bundle was split.
  const root = path.join(require.main?.path ?? '.', '..')
  const host = describeHost(process.env, root, '')
  const {places} = host
  prepareOclif(places.ccHome, pluginsFolder(places))
  // Plugins are loaded before any command parses its flags.
  const safeMode = (argv.find((word) => ['--safe-mode', '--bare', '--'].includes(word)) ?? '--') !== '--'
  return configWithPlugins(host, {safeMode, pluginDirs: pluginDirsIn(argv)})
}
