import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {canConfirm, confirm} from '../../cli/confirm.js'
import {CcError, UsageError} from '../../core/errors.js'
import type {Workspace} from '../../core/host.js'
import {type Applied, nothingChanged, type Plan, planRestore, restore} from '../../engine/checkpoints/restore.js'
import {Store} from '../../engine/checkpoints/store.js'
import * as wording from '../../engine/checkpoints/wording.js'
import {ownPlaceOf} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'

export default class CheckpointRestore extends CcCommand {
  static override description = 'Put files back as they were at a checkpoint, after taking a safety checkpoint'
  static override aliases = ['checkpoint:rewind']
  static override examples = [
    'cc checkpoint restore cp0003 --dry-run',
    'cc checkpoint restore cp0003 --force',
    'cc checkpoint restore cp0003 src/auth package.json',
  ]
  static override strict = false
  static override args = {
    id: Args.string({description: 'Such as cp0003, or 3', required: true, ignoreStdin: true}),
    paths: Args.string({description: 'Only these files and folders', ignoreStdin: true}),
  }
  static override flags = {
    force: Flags.boolean({char: 'f', description: 'Do not ask first; needed without a terminal'}),
    'dry-run': Flags.boolean({description: 'List what would change, and change nothing'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, argv, flags} = await this.parse(CheckpointRestore)
    const project = this.openProject()
    const {workspace} = project
    const paths = (argv.slice(1) as string[])
      .map((typed) => resolveTyped(typed, workspace.cwd, project.host.places.home))
      .map(ownPlaceOf)
    const store = new Store(project)
    const {id} = store.journal.load().find(args.id)
    if (flags['dry-run'] || !flags.force) {
      if (!flags['dry-run'] && !canConfirm(this.live?.channel))
        throw new UsageError(
          'A restore overwrites files, and there is no terminal to ask. Add --force, or see what it would do with --dry-run.',
        )
      const plan = await store.locked(() => planRestore(store, store.journal.find(id), paths)).catch(nothingChanged)
      if (flags['dry-run']) return this.show(id, plan, workspace, flags.json)
      const question = [
        ...wording.actionSection('This will change', wording.statusesOf(plan.changes, workspace)),
        `Restore ${id}?`,
      ]
      if (plan.changes.length > 0 && !(await confirm(question.join('\n'), this.live?.channel)))
        throw new CcError('Not restored; nothing was changed.')
    }
    const done = await restore(store, id, paths)
    this.show(id, done, workspace, flags.json)
    if (done.failures.length + done.blocked.length > 0)
      throw new CcError(
        `Some paths were not restored. Deal with the cause named beside each, then restore ${id} again.`,
      )
  }

  private show(id: string, result: Plan & Partial<Applied>, workspace: Workspace, json: boolean): void {
    const isDryRun = result.failures === undefined
    const changes = wording.statusesOf(result.changes, workspace)
    const failed = wording.withShownPaths([...result.blocked, ...(result.failures ?? [])], workspace)
    const uncovered = wording.withShownPaths(result.uncovered, workspace)
    this.report(json, {id, dry_run: isDryRun, safety: result.safety ?? null, changes, failed, uncovered}, () =>
      [
        ...(changes.length + failed.length === 0 ? [`Nothing to restore: the files are as ${id} holds them.`] : []),
        ...(isDryRun
          ? wording.actionSection(`Restoring ${id} would change`, changes, changes.length)
          : wording.actionSection(`Restored ${id}, changing`, changes)),
        ...wording.section(isDryRun ? 'Cannot be restored:' : 'Not restored:', wording.reasonLines(failed)),
        ...wording.uncoveredSection(uncovered),
        ...wording.undoHint(result.safety),
      ].join('\n'),
    )
  }
}
