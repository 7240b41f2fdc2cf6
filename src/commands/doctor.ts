import {Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../cli/command.js'
import {hostOf} from '../cli/oclif.js'
import {setupOf} from '../cli/setup.js'
import {formatTable} from '../core/table.js'
import {plural} from '../core/text.js'
import {examine} from '../features/doctor/examine.js'

export default class Doctor extends CcCommand {
  static override description = 'Check the machine, the settings and the provider'
  static override examples = ['cc doctor', 'cc doctor --provider ollama', 'cc doctor --offline --json']
  static slash = {category: 'Tools'}
  static override flags = {
    provider: Flags.string({description: 'Check this provider, not the configured one'}),
    model: Flags.string({description: 'Check this model'}),
    'base-url': Flags.string({helpValue: 'URL', description: 'Check this server'}),
    offline: Flags.boolean({description: 'Do not contact the provider'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(Doctor)
    const checks = await examine({
      host: hostOf(this.config),
      commands: async (project) => this.live?.table ?? setupOf(this.config).registry.openCommands({project, warn() {}}),
      openProject: () => this.openProject(),
      conversation: this.live?.conversation,
      model: {provider: flags.provider, model: flags.model, baseUrl: flags['base-url']},
      offline: flags.offline,
    })
    const count = (wanted: string): number => checks.filter(({status}) => status === wanted).length
    this.report(flags.json, {ok: count('fail') === 0, checks}, () => {
      const rows = checks.map(({status, name, detail}) => [
        status === 'ok' ? status : status.toUpperCase(),
        name,
        detail,
      ])
      return `${formatTable(rows)}\n\n${plural(count('fail'), 'failure')}, ${plural(count('warn'), 'warning')}.`
    })
    if (count('fail') > 0) process.exitCode = 1
  }
}
