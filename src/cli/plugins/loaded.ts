import type {Interfaces} from '@oclif/core'
import type {Project} from '../../config/project.js'
import {bundlesOf, configWithPlugins, pluginsOf, userPluginsOf} from './discovery.js'
import {type PluginTools, toolsOf} from './tools.js'

/** The plugins of this process, as they were last read. */
export class LoadedPlugins {
  private read: {config: Interfaces.Config; tools: PluginTools} | undefined
  private queue: Promise<unknown> = Promise.resolve()

  constructor(public config: Interfaces.Config) {}

  get tools(): PluginTools {
    if (this.read?.config !== this.config) this.read = {config: this.config, tools: toolsOf(pluginsOf(this.config))}
    return this.read.tools
  }

  /** One tool at a time, since a command may use the process's folder and exit code. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work)
    this.queue = result.catch(() => {})
    return result
  }

  /** Reads their manifests now, and their code when it next runs. */
  async reload(project: Project): Promise<void> {
    const {forgetCode} = await import('./refresh.js')
    forgetCode(pluginsOf(this.config).flatMap(({origin, root}) => (origin === 'shipped' ? [] : root)))
    this.config = await configWithPlugins(project.host, {
      safeMode: project.safeMode,
      pluginDirs: userPluginsOf(this.config).folders,
    })
    project.reload({bundles: bundlesOf(this.config)})
  }
}
