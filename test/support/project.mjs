import {openProject} from '../../src/engine/open.ts'
import {Registry} from '../../src/engine/registry.ts'
import {FEATURES} from '../../src/features/index.ts'
import {describeHost} from '../../src/platform/host.ts'
import {ROOT} from './world.mjs'

/** The engine's set-up in a world, for tests that use it as a library. */
export const setupOf = (world, features = FEATURES) => ({
  host: describeHost(world.env, ROOT, '0.0.0'),
  registry: new Registry(features),
})

export const projectOf = (world, options = {}) => openProject(setupOf(world), {cwd: world.dir, ...options})
