import {Args, Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {PluginsCommand, RIGHTS_NOTICE} from '../../cli/plugins-command.js'

export default class PluginsInstall extends PluginsCommand {
  static override description = 'Install a plugin from npm, a git URL, a tarball or a folder'
  static override hiddenAliases = ['plugins:add']
  static override strict = false
  static override examples = [
    'cc plugins install @oclif/plugin-version',
    'cc plugins install git+https://example.com/team/standup.git',
    'cc plugins install ./standup-1.0.0.tgz',
  ]
  static override args = {
    plugin: Args.string({
      description: 'NAME[@VERSION], a URL, OWNER/REPO or a path',
      required: true,
      ignoreStdin: true,
    }),
  }
  static override flags = {
    force: Flags.boolean({char: 'f', description: 'Fetch it again even if npm has a copy'}),
    verbose: Flags.boolean({char: 'v', description: "Show all of npm's output"}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(PluginsInstall)
    const passed = (['force', 'verbose'] as const).filter((name) => flags[name]).map((name) => `--${name}`)
    this.warn(RIGHTS_NOTICE)
    const names: string[] = []
    for (const typed of argv as string[]) names.push(...(await this.installer.install(typed, passed)))
    await this.reportGains(flags.json, names, 'It was installed already.')
  }
}
