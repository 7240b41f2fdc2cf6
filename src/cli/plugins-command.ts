import {openSlashTable} from '../engine/commands/table.js'
import {CcCommand} from './command.js'
import {hostOf} from './oclif.js'
import {bundlesOf, configWithPlugins} from './plugins/discovery.js'
import {Installer} from './plugins/installer.js'
import {describePlugin, reportPlugins} from './plugins/report.js'

export const RIGHTS_NOTICE =
  'A plugin runs with your rights, outside the permission rules and the sandbox. Add only those that you trust.'

/** The base of the commands that change which plugins there are. */
export abstract class PluginsCommand extends CcCommand {
  protected get installer(): Installer {
    return new Installer(this.config, hostOf(this.config))
  }

  /** Says what these plugins give now. One that does not work makes the command fail. */
  protected async reportGains(json: boolean | undefined, names: string[], otherwise: string): Promise<void> {
    const config = await configWithPlugins(hostOf(this.config).places, false)
    const table = openSlashTable({config, project: this.openProject({bundles: bundlesOf(config)}), warn: () => {}})
    const reports = reportPlugins(config, table.list()).filter(({name}) => names.includes(name.split(' ')[0] ?? ''))
    this.report(json, reports, () => reports.map(describePlugin).join('\n') || otherwise)
    if (reports.some(({problem}) => problem)) process.exitCode = 1
  }
}
