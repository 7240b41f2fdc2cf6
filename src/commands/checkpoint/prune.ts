import {Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {plural} from '../../core/text.js'
import {DEFAULT_RETENTION, expired, removeCheckpoints} from '../../engine/checkpoints/prune.js'
import {Store} from '../../engine/checkpoints/store.js'

export default class CheckpointPrune extends CcCommand {
  static override summary = 'Delete old checkpoints'
  static override description =
    `Automatic checkpoints go when they are over ${DEFAULT_RETENTION.days} days old or not among the newest ${DEFAULT_RETENTION.keep}; ` +
    'runs see to that once a day. With --keep or --days, those made by hand count too.'
  static override examples = ['cc checkpoint prune', 'cc checkpoint prune --keep 20 --dry-run']
  static override flags = {
    keep: Flags.integer({min: 0, description: 'Keep only this many of the newest'}),
    days: Flags.integer({min: 0, description: 'Keep only those of the last so many days'}),
    'dry-run': Flags.boolean({description: 'Count what would go, and delete nothing'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {flags} = await this.parse(CheckpointPrune)
    const {keep = Number.POSITIVE_INFINITY, days = Number.POSITIVE_INFINITY, 'dry-run': isDryRun = false} = flags
    const policy = (flags.keep ?? flags.days) === undefined ? DEFAULT_RETENTION : {keep, days, keepsManual: false}
    const store = new Store(this.openProject())
    const result = await store.locked(() => {
      const unwanted = expired(store.journal.checkpoints, policy)
      const kept = store.journal.checkpoints.length - unwanted.length
      const freed = isDryRun ? null : removeCheckpoints(store, unwanted)
      return {dry_run: isDryRun, deleted: unwanted.map(({id}) => id), kept, freed_bytes: freed}
    })
    this.report(flags.json, result, () => {
      const count = plural(result.deleted.length, 'checkpoint')
      if (result.freed_bytes === null) return `Would delete ${count} and keep ${result.kept}.`
      return `Deleted ${count} and kept ${result.kept}, freeing ${(result.freed_bytes / 2 ** 20).toFixed(1)} MiB.`
    })
  }
}
