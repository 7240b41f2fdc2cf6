import {Args} from '@oclif/core'
import {CcCommand} from '../../cli/command.js'
import {sessionIdArg} from '../../cli/session-command.js'
import {UsageError} from '../../core/errors.js'

export default class SessionResume extends CcCommand {
  static override description = 'Go on with a session, as "cc agent --resume ID" does'
  static override examples = ['cc session resume 5e2b', 'cc session resume 5e2b -p "now add a test" --fork-session']
  static override strict = false
  static override args = {
    ...sessionIdArg,
    rest: Args.string({description: 'A prompt, and any flags of "cc agent"', ignoreStdin: true}),
  }

  async run(): Promise<void> {
    const [id, ...rest] = this.argv
    if (!id || id.startsWith('-'))
      throw new UsageError('Name the session first, as in "cc session resume 5e2b". "cc session list" shows the ids.')
    this.parsed = true
    await this.config.runCommand('agent', ['--resume', id, ...rest])
  }
}
