import PluginsList from './list.js'

export default class Plugins extends PluginsList {
  static override description = 'List, install and write plugins'
  static override examples = ['cc plugins', 'cc plugins install @oclif/plugin-version', 'cc plugins new standup']
}
