import {Args} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand, scopeFlags, scopeOf} from '../../cli/permissions-command.js'
import {UsageError} from '../../core/errors.js'
import {parseMode, startingMode} from '../../engine/permissions/modes.js'
import {displayPath} from '../../platform/paths.js'

export default class PermissionsMode extends PermissionsCommand {
  static override description =
    "Show or switch a conversation's mode; with a file's flag, store the one that runs start in"
  static override examples = ['cc permissions mode', 'cc permissions mode acceptEdits --local']
  static override args = {
    mode: Args.string({description: 'plan, default, acceptEdits or bypassPermissions', ignoreStdin: true}),
  }
  static override flags = {...scopeFlags, ...jsonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(PermissionsMode)
    const warn = (text: string): void => void this.warn(text)
    const conversation = this.live?.conversation
    const project = this.openProject()
    const scope = scopeOf(flags)
    let stored = ''
    if (args.mode !== undefined) {
      if (!conversation && !scope)
        throw new UsageError('Add --local, --project or --user to store the mode. For one run, use --permission-mode.')
      conversation?.setMode(parseMode(args.mode))
      if (scope) {
        const {mode, neverAsks} = startingMode(project.settings, args.mode, warn)
        const value = neverAsks ? 'dontAsk' : mode
        const file = await project.edit(scope, () => [{path: ['permissions', 'defaultMode'], value}])
        stored = `Stored ${value} in ${displayPath(file, project.workspace.cwd)}.\n`
      }
    }
    const mode = conversation?.mode ?? startingMode(this.openAsRun().settings, undefined, warn).mode
    this.report(flags.json, {mode}, () => `${stored}Mode: ${mode}.`)
  }
}
