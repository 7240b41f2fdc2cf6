import {CcCommand, jsonFlag} from '../../cli/command.js'
import {describePlugin} from '../../cli/plugins/report.js'
import {openSlashTable} from '../../engine/commands/table.js'

export default class PluginsList extends CcCommand {
  static override description = 'List the plugins and their commands'
  static override examples = ['cc plugins list', 'cc plugins list --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(PluginsList)
    const reports = openSlashTable({config: this.config, project: this.openProject(), warn: () => {}}).plugins()
    this.report(flags.json, reports, () => reports.map(describePlugin).join('\n'))
  }
}
