import {userInfo} from 'node:os'
import path from 'node:path'
import {type Config, type Interfaces, settings} from '@oclif/core'
import type {Host} from '../core/host.js'
import {describeHost} from '../platform/host.js'
import {configWithPlugins} from './plugins/discovery.js'
import {pluginsFolder} from './plugins/registry.js'

export {bundlesOf} from './plugins/discovery.js'

export function hostOf(config: Interfaces.Config): Host {
  return describeHost({...process.env}, config.root, config.version)
}

/** Without SHELL, oclif asks the user database, which throws for a container's user that it does not list. */
function nameShell(): void {
  try {
    if (process.env.SHELL === undefined) userInfo()
  } catch {
    process.env.SHELL = '/bin/sh'
  }
}

export async function loadConfig(argv: string[]): Promise<Config> {
  settings.enableAutoTranspile = false
  nameShell()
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
  return configWithPlugins(places, safeMode)
}
