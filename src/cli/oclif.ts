import path from 'node:path'
import {Config, type Interfaces, run, settings} from '@oclif/core'
import type {Host} from '../core/host.js'
import type {Bundle} from '../core/run-options.js'
import {describeHost} from '../platform/host.js'

export function hostOf(config: Interfaces.Config): Host {
  return describeHost({...process.env}, config.root, config.version)
}

/** The Markdown commands, skills and agents that the loaded plugins ship. */
export function bundlesOf(_config: Interfaces.Config): Bundle[] {
  return []
}

export async function loadConfig(_argv: string[]): Promise<Config> {
  settings.enableAutoTranspile = false
  // The entry script is bin/run.js; this file's own place depends on how the bundle was split.
  return Config.load({root: path.join(require.main?.path ?? '.', '..'), devPlugins: false})
}

export async function runCli(argv: string[], config: Config): Promise<void> {
  await run(argv, config)
}
