import type {Interfaces} from '@oclif/core'
import type {Project} from '../../config/project.js'
import {bundlesOf, configWithPlugins, pluginsOf} from './discovery.js'

/** The plugins of this process, as they were last read. */
export class LoadedPlugins {
  constructor(public config: Interfaces.Config) {}

  /** Reads their manifests now, and their code when it next runs. */
  async reload(project: Project): Promise<void> {
    const {forgetCode} = await import('./refresh.js')
    forgetCode(pluginsOf(this.config).flatMap(({origin, root}) => (origin === 'shipped' ? [] : root)))
    this.config = await configWithPlugins(project.host.places, project.safeMode)
    project.reload({bundles: bundlesOf(this.config)})
  }
}
