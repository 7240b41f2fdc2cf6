import type {Interfaces} from '@oclif/core'
import type {Extension} from '../../core/extension.js'
import type {Tool} from '../../core/tool.js'
import type {Conversation} from '../../engine/conversation.js'
import {isActive} from '../../engine/plugins/index.js'
import type {Feature} from '../../engine/registry.js'
import {LoadedPlugins} from './loaded.js'
import {numbersAsText, type PluginTool} from './tools.js'

/** The tools are read before each prompt, so that they follow /reload-plugins and the settings. */
function toolExtension(plugins: LoadedPlugins, conversation: Conversation): Extension {
  const {project} = conversation
  const isOn = ({plugin}: PluginTool): boolean =>
    project.options.bundles?.some((bundle) => bundle.plugin === plugin && isActive(bundle, project)) === true
  const bound = (tool: PluginTool, config: Interfaces.Config): Tool => ({
    ...tool,
    forward: (input) => ({name: tool.name, input: numbersAsText(input, tool)}),
    subject: (input) => Object.values(input).flat().join(' '),
    async run(input, context) {
      const {runTool} = await import('./tool-runner.js')
      return plugins.inTurn(() => runTool({tool, config, conversation}, input, context))
    },
  })
  return {
    tools() {
      const {tools, clashes} = plugins.tools
      for (const {text} of clashes) conversation.plugins.warn(text)
      return tools.filter(isOn).map((tool) => bound(tool, plugins.config))
    },
  }
}

/** Brings oclif's plugins to an engine that knows nothing of oclif. */
export function pluginsFeature(config: Interfaces.Config): Feature {
  const plugins = new LoadedPlugins(config)
  return {
    name: 'plugins',
    get tools() {
      return plugins.tools.tools
    },
    join: (conversation) => toolExtension(plugins, conversation),
    commands: async () => ({default: (await import('./commands.js')).pluginCommands(plugins)}),
    commandSource: async () => (await import('./command-source.js')).pluginCommandSource(plugins),
  }
}
