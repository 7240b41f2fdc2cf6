import {Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {lineOf, listCheckpoints} from '../../engine/checkpoints/listing.js'

const DEFAULT_ROWS = 30

export default class CheckpointList extends CcCommand {
  static override description = "List this project's checkpoints, newest first"
  static override examples = ['cc checkpoint list', 'cc checkpoint list --session 3f2a --json']
  static override flags = {
    limit: Flags.integer({
      char: 'n',
      min: 1,
      description: `How many to list (default: ${DEFAULT_ROWS}; all with --json)`,
    }),
    session: Flags.string({description: 'Only those of the session whose id begins with this'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(CheckpointList)
    const all = listCheckpoints(this.openProject()).filter(({session = ''}) => session.startsWith(flags.session ?? ''))
    const listed = all.slice(0, flags.limit ?? (flags.json ? all.length : DEFAULT_ROWS))
    this.report(flags.json, listed, () => {
      if (all.length === 0) return 'No checkpoints. "cc checkpoint create" takes one.'
      const more =
        all.length > listed.length ? [`${all.length - listed.length} more; --limit ${all.length} lists all.`] : []
      return [...listed.map(lineOf), ...more].join('\n')
    })
  }
}
