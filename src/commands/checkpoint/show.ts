import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {infoOf, lineOf} from '../../engine/checkpoints/listing.js'
import {touchesFile} from '../../engine/checkpoints/nodes.js'
import {planRestore} from '../../engine/checkpoints/restore.js'
import {Store} from '../../engine/checkpoints/store.js'
import {section, shownPath, statusesOf, uncoveredSection, withShownPaths} from '../../engine/checkpoints/wording.js'

export default class CheckpointShow extends CcCommand {
  static override description = 'Show what has changed since a checkpoint'
  static override examples = ['cc checkpoint show cp0003', 'cc checkpoint show cp0003 --diff']
  static override args = {id: Args.string({description: 'Such as cp0003, or 3', required: true, ignoreStdin: true})}
  static override flags = {diff: Flags.boolean({description: 'Show the changed lines too'}), ...jsonFlag}

  async run(): Promise<void> {
    const {args, flags} = await this.parse(CheckpointShow)
    const project = this.openProject()
    const {workspace} = project
    const store = new Store(project)
    const patchOf = flags.diff ? (await import('../../engine/checkpoints/diff.js')).patchOf : undefined
    const result = await store.locked(async () => {
      const checkpoint = store.journal.find(args.id)
      const plan = await planRestore(store, checkpoint)
      const since = plan.changes.map(({path, before, after}) => ({path, before: after, after: before}))
      const patches =
        patchOf && since.filter(touchesFile).map((c) => patchOf(c, shownPath(c.path, workspace), store.objects))
      const uncovered = withShownPaths([...plan.blocked, ...plan.uncovered], workspace)
      return {...infoOf(checkpoint), changes: statusesOf(since, workspace), uncovered, diff: patches?.join('')}
    })
    this.report(flags.json, result, () => {
      const lines = result.changes.map(({status, path}) => `${status.padEnd(8)}  ${path}`)
      return [
        lineOf(result),
        ...(lines.length > 0
          ? section('Since then:', lines, lines.length)
          : ['Nothing that it holds has changed since.']),
        ...uncoveredSection(result.uncovered),
        ...(result.diff ? ['', result.diff.replace(/\n$/, '')] : []),
      ].join('\n')
    })
  }
}
