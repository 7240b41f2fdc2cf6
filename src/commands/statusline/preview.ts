import {Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {CcError} from '../../core/errors.js'
import {Models} from '../../engine/providers/selection.js'
import {runStatusCommand, statusCommandOf, statusPayload} from '../../frontends/repl/status/command.js'
import {withoutStyle} from '../../frontends/repl/terminal/width.js'

export default class StatuslinePreview extends CcCommand {
  static override description = 'Run the statusLine command once, and show its line or why it failed'
  static override examples = ['cc statusline preview', 'cc statusline preview --trust --json']
  static override flags = {
    settings: Flags.string({description: 'One more settings file, or JSON'}),
    trust: Flags.boolean({description: "Run the project's command even if it is not trusted"}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(StatuslinePreview)
    const project = this.openProject({settings: flags.settings, trust: flags.trust})
    const command = statusCommandOf(project)
    const isWithheld = project.trust.withheld.some((part) => part.includes('status line'))
    const untrusted = 'This project is not trusted, so its status line is ignored. Run "cc trust", or pass --trust.'
    if (isWithheld && !command) throw new CcError(untrusted)
    if (isWithheld) this.warn(untrusted)
    if (!command) {
      const example = '{"statusLine": {"type": "command", "command": "./status.sh"}}'
      const text = `No statusLine command is in force. Set one in .claude/settings.json:\n  ${example}`
      return this.report(flags.json, {command: null, line: null, input: null}, () => text)
    }
    const models = new Models(project, {}, {})
    const input = statusPayload(project, models.choice.model, await models.contextWindow())
    const line = await runStatusCommand(command, input, project)
    if (process.stdout.isTTY && !project.env.NO_COLOR && !flags.json) this.log(line)
    else this.report(flags.json, {command, line: withoutStyle(line), input}, () => withoutStyle(line))
  }
}
