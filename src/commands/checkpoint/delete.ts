import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {removeCheckpoints} from '../../engine/checkpoints/prune.js'
import {Store} from '../../engine/checkpoints/store.js'

export default class CheckpointDelete extends CcCommand {
  static override description = 'Delete checkpoints, and the stored copies that only they need'
  static override examples = ['cc checkpoint delete cp0003 cp0004']
  static override strict = false
  static override args = {id: Args.string({description: 'One or more ids', required: true, ignoreStdin: true})}
  static override flags = {
    // Accepted because restore takes it, and scripts pass it to both.
    force: Flags.boolean({char: 'f', hidden: true}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {argv, flags} = await this.parse(CheckpointDelete)
    const store = new Store(this.openProject())
    const result = await store.locked(() => {
      const unwanted = [...new Set((argv as string[]).map((id) => store.journal.find(id)))]
      return {deleted: unwanted.map(({id}) => id), freed_bytes: removeCheckpoints(store, unwanted)}
    })
    this.report(flags.json, result, () => `Deleted ${result.deleted.join(', ')}.`)
  }
}
