import {plainArgv} from '../cli/argv.js'
import {CcCommand} from '../cli/command.js'
import {RUN_OPTIONAL_VALUES, runFlags, runOptionsOf} from '../cli/run-flags.js'
import {setupOf} from '../cli/setup.js'
import {UsageError} from '../core/errors.js'
import {serveAcp} from '../frontends/acp/index.js'

export default class Acp extends CcCommand {
  static override description = 'Serve the Agent Client Protocol on stdin and stdout, for an editor such as Zed'
  static override examples = ['cc acp', 'cc acp --provider ollama --permission-mode acceptEdits']
  static override flags = runFlags

  async run(): Promise<void> {
    const {flags} = await this.parse(Acp, plainArgv(this.argv, Acp.flags, RUN_OPTIONAL_VALUES))
    if (process.stdin.isTTY)
      throw new UsageError('"cc acp" is for an editor to start. To talk to the agent here, run "cc agent".')
    const run = runOptionsOf(flags, this.config, true)
    // The editor at the other end takes the approvals, so no second one is looked for.
    process.exitCode = await serveAcp({
      setup: setupOf(this.config),
      run: {...run, ide: run.ide ?? false},
    })
  }
}
