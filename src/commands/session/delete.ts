import {Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {canConfirm, confirm} from '../../cli/confirm.js'
import {SessionCommand, sessionIdArg} from '../../cli/session-command.js'
import {CcError, UsageError} from '../../core/errors.js'
import {oneLine} from '../../core/text.js'
import {deleteSession, summarizeSession} from '../../features/sessions/catalog.js'

export default class SessionDelete extends SessionCommand {
  static override description = 'Delete a session for good; what it spent stays in "cc cost"'
  static override examples = ['cc session delete 5e2b', 'cc session delete 5e2b --force']
  static override args = sessionIdArg
  static override flags = {force: Flags.boolean({char: 'f', description: 'Do not ask first'}), ...jsonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(SessionDelete)
    const stored = this.openStore().find(args.id)
    if (!flags.force && canConfirm(undefined)) {
      if (!(await confirm(`Delete ${stored.id} (${oneLine(summarizeSession(stored).title, 40)})?`, undefined)))
        throw new CcError('Not deleted.')
    } else if (!flags.force && args.id.length < 4)
      throw new UsageError(`"${args.id}" is too short to be sure of. Type at least 4 characters of the id.`)
    deleteSession(stored)
    this.report(flags.json, {deleted: [stored.id]}, () => `Deleted ${stored.id}.`)
  }
}
