import type {Env} from '../core/host.js'
import type {ProjectOptions} from '../core/run-options.js'
import type {Setup} from '../engine/open.js'
import {type Feature, Registry} from '../engine/registry.js'
import {describeHost} from '../platform/host.js'
import {turnOffTranspiling} from './oclif-workarounds.js'
import {bundlesOf, configWithPlugins, pluginProblems, type Wanted} from './plugins/discovery.js'
import {featuresOf} from './setup.js'

export interface Embedding extends Wanted {
  env: Env
  packageRoot: string
  /** What the program adds. */
  feature: Feature
  warn(text: string): void
}

/** The set-up of the CLI, plugins included, for a process that is not ours: nothing in it is read or changed. */
export async function embeddedSetup({
  env,
  packageRoot,
  feature,
  warn,
  ...wanted
}: Embedding): Promise<{setup: Setup} & Pick<ProjectOptions, 'bundles'>> {
  turnOffTranspiling()
  const described = describeHost(env, packageRoot, '')
  const config = await configWithPlugins(described, wanted)
  for (const problem of pluginProblems(config)) warn(problem)
  const host = {...described, version: config.version, embedded: true}
  return {setup: {host, registry: new Registry([...featuresOf(config), feature])}, bundles: bundlesOf(config)}
}
