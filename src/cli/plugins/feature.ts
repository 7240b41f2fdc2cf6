import type {Interfaces} from '@oclif/core'
import {ENABLED_PLUGINS} from '../../config/plugin-choice.js'
import type {Project} from '../../config/project.js'
import type {Extension} from '../../core/extension.js'
import type {Tool} from '../../core/tool.js'
import type {Conversation} from '../../engine/conversation.js'
import {isActive} from '../../engine/plugins/index.js'
import type {Feature} from '../../engine/registry.js'
import {LoadedPlugins} from './loaded.js'
import {PLUGIN_SETTINGS} from './settings.js'
import {numbersAsText, type PluginTool} from './tools.js'

/** The tools are read before each prompt, so that they follow /reload-plugins and the settings. */
function toolExtension(plugins: LoadedPlugins, conversation: Conversation): Extension {
  const {project} = conversation
  const isOn = ({plugin}: PluginTool): boolean =>
    project.bundles.some((bundle) => bundle.plugin === plugin && !bundle.paths && isActive(bundle, project))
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

async function missingFrom(project: Project): Promise<string[]> {
  return project.settings.find(ENABLED_PLUGINS) ? (await import('./needed.js')).missingPlugins(project) : []
}

/** Brings oclif's plugins to an engine that knows nothing of oclif. */
export function pluginsFeature(config: Interfaces.Config): Feature {
  const plugins = new LoadedPlugins(config)
  return {
    name: 'plugins',
    get tools() {
      return plugins.tools.tools
    },
    settings: PLUGIN_SETTINGS,
    async prepare(project, warn) {
      for (const {problem} of project.bundles) if (problem) warn(problem)
      const missing = await missingFrom(project)
      if (missing.length > 0) warn((await import('./needed.js')).describeMissing(missing))
    },
    async offer(project) {
      const missing = await missingFrom(project)
      return missing.length > 0 ? (await import('./offer.js')).offerToInstall(missing, project, plugins) : undefined
    },
    join: (conversation) => toolExtension(plugins, conversation),
    commands: async () => ({default: (await import('./commands.js')).pluginCommands(plugins)}),
    commandSource: async ({project}) => (await import('./command-source.js')).pluginCommandSource(plugins, project),
  }
}
