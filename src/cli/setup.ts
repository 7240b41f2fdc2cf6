import type {Interfaces} from '@oclif/core'
import type {Setup} from '../engine/open.js'
import {type Feature, Registry} from '../engine/registry.js'
import {FEATURES} from '../features/index.js'
import {hostOf} from './oclif.js'
import {pluginsFeature} from './plugins/feature.js'

const frontEnds: Feature = {name: 'front-ends', commands: () => import('../commands/index.js')}

/** Plugins come first, so that a plugin's command keeps its name before a macro that a plugin ships. */
export function featuresOf(config: Interfaces.Config): Feature[] {
  return [pluginsFeature(config), frontEnds, ...FEATURES]
}

/** The engine's set-up for this process and its plugins. */
export function setupOf(config: Interfaces.Config): Setup & {registry: Registry} {
  return {host: hostOf(config), registry: new Registry(featuresOf(config))}
}
