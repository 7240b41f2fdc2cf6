import type {Command, Config} from '@oclif/core'
import {printable} from '../../core/text.js'
import {openProject} from '../../engine/open.js'
import {PluginHost} from '../../engine/plugins/index.js'
import {setupOf} from '../setup.js'
import {bundlesOf} from './discovery.js'

/** Gives a command that runs as `cc name` its `this.ccContext`. Returns what ends all that it starts there. */
export async function provideContext(command: Command.Loadable, config: Config): Promise<() => Promise<void>> {
  const bundles = bundlesOf(config)
  const bundle = bundles.find(({plugin}) => plugin === command.pluginName) ?? {plugin: ''}
  const project = openProject(setupOf(config), {cwd: process.cwd(), bundles})
  const host = new PluginHost(project, (text) => process.stderr.write(`warning: ${printable(text)}\n`))
  const value = (await host.contexts())(bundle, new AbortController().signal)
  const {load} = command
  command.load = async () => {
    const Class = await load()
    Object.defineProperty(Class.prototype, 'ccContext', {value, writable: true, configurable: true})
    return Class
  }
  return () => host.close()
}
