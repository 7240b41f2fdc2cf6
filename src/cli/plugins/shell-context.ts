import type {Command, Config} from '@oclif/core'
import {pluginSwitches} from '../../config/plugin-choice.js'
import type {Setting} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import {printable} from '../../core/text.js'
import {openProject} from '../../engine/open.js'
import {PluginHost} from '../../engine/plugins/index.js'
import {setupOf} from '../setup.js'
import {bundlesOf} from './discovery.js'

function switchHere(plugin: string, config: Config): Setting<boolean> | undefined {
  try {
    const {settings} = openProject(setupOf(config), {cwd: process.cwd(), bundles: bundlesOf(config)})
    return pluginSwitches(settings.layers).get(plugin)
  } catch {
    // A fault in the settings stops only the commands that read them.
    return undefined
  }
}

/** Plugins are loaded before any project is read, so a project's switch is looked at when a command is run. */
export function refuseIfSwitchedOff(plugin: string, config: Config): void {
  const choice = switchHere(plugin, config)
  if (choice?.value === false)
    throw new UsageError(
      `${choice.layer.file} switches the plugin ${plugin} off. Run "cc plugins enable ${plugin} --local" to use it here.`,
    )
}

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
