import {CcError, UsageError} from '../../core/errors.js'
import type {Workspace} from '../../core/host.js'
import {type Applied, nothingChanged, type Plan, planRestore, restore} from '../../engine/checkpoints/restore.js'
import {Store} from '../../engine/checkpoints/store.js'
import * as wording from '../../engine/checkpoints/wording.js'
import type {Call} from '../../engine/commands/index.js'
import {ownPlaceOf} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'

type RestoreCall = Call<{force?: boolean; 'dry-run'?: boolean; json?: boolean}, {id: string}>

export async function restoreCheckpoint(call: RestoreCall): Promise<void> {
  const {args, positionals, flags} = call
  const project = call.openProject()
  const {workspace} = project
  const paths = positionals
    .slice(1)
    .map((typed) => resolveTyped(typed, workspace.cwd, project.host.places.home))
    .map(ownPlaceOf)
  const store = new Store(project)
  const {id} = store.journal.load().find(args.id)
  if (flags['dry-run'] || !flags.force) {
    if (!flags['dry-run'] && !call.canConfirm)
      throw new UsageError(
        'A restore overwrites files, and there is no terminal to ask. Add --force, or see what it would do with --dry-run.',
      )
    const plan = await store.locked(() => planRestore(store, store.journal.find(id), paths)).catch(nothingChanged)
    if (flags['dry-run']) return report(call, id, plan, workspace)
    const question = [
      ...wording.actionSection('This will change', wording.statusesOf(plan.changes, workspace)),
      `Restore ${id}?`,
    ]
    if (plan.changes.length > 0 && !(await call.confirm(question.join('\n'))))
      throw new CcError('Not restored; nothing was changed.')
  }
  const done = await restore(store, id, paths)
  report(call, id, done, workspace)
  if (done.failures.length + done.blocked.length > 0)
    throw new CcError(`Some paths were not restored. Deal with the cause named beside each, then restore ${id} again.`)
}

function report(call: RestoreCall, id: string, result: Plan & Partial<Applied>, workspace: Workspace): void {
  const isDryRun = result.failures === undefined
  const changes = wording.statusesOf(result.changes, workspace)
  const failed = wording.withShownPaths([...result.blocked, ...(result.failures ?? [])], workspace)
  const uncovered = wording.withShownPaths(result.uncovered, workspace)
  call.report(call.flags.json, {id, dry_run: isDryRun, safety: result.safety ?? null, changes, failed, uncovered}, () =>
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
