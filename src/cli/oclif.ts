import path from 'node:path'
import {Config, type Interfaces, run, settings} from '@oclif/core'
import type {Host} from '../core/host.js'
import {describeHost} from '../platform/host.js'
import {withPlugins} from '../plugins/discovery.js'
import {pluginsFolder} from '../plugins/registry.js'
import {runWithPlugins} from './plugin-run.js'

export {bundlesOf} from '../plugins/discovery.js'

export function hostOf(config: Interfaces.Config): Host {
  return describeHost({...process.env}, config.root, config.version)
}

export async function loadConfig(argv: string[]): Promise<Config> {
  settings.enableAutoTranspile = false
  // The entry script is bin/run.js; this file's own place depends on how the bundle was split.
  const root = path.join(require.main?.path ?? '.', '..')
  const {places} = describeHost(process.env, root, '')
  // Each plugin's copy of oclif works its folders out again, so only the environment can move them under CC_HOME.
  Object.assign(process.env, {
    CC_DATA_DIR: pluginsFolder(places),
    CC_CACHE_DIR: path.join(places.ccHome, 'cache'),
    CC_CONFIG_DIR: path.join(pluginsFolder(places), 'config'),
  })
  // Plugins are loaded before any command parses its flags.
  const safeMode = argv.find((word) => word === '--safe-mode' || word === '--') === '--safe-mode'
  return withPlugins(await Config.load({root, devPlugins: false, userPlugins: false}), places, safeMode)
}

export async function runCli(argv: string[], config: Config): Promise<void> {
  await runWithPlugins(argv, config, () => run(argv, config))
}
