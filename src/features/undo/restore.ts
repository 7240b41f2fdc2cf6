import {CcError, UsageError} from '../../core/errors.js'
import type {Workspace} from '../../core/host.js'
import {
  type Applied,
  actionSection,
  leftSection,
  movedSection,
  nothingChanged,
  planSafeRestore,
  reasonLines,
  restore,
  type SafePlan,
  Store,
  section,
  shownPath,
  statusesOf,
  uncoveredSection,
  undoHint,
  withShownPaths,
} from '../../engine/checkpoints/index.js'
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
    const plan = await store.locked(() => planSafeRestore(store, store.journal.find(id), paths)).catch(nothingChanged)
    if (flags['dry-run']) return report(call, id, plan, workspace)
    const question = [
      ...actionSection('This will change', statusesOf(plan.changes, workspace)),
      ...movedSection('This will move back:', plan.moves, workspace),
      `Restore ${id}?`,
    ]
    if (plan.changes.length + plan.moves.length > 0 && !(await call.confirm(question.join('\n'))))
      throw new CcError('Not restored; nothing was changed.')
  }
  const done = await restore(store, id, paths)
  report(call, id, done, workspace)
  if (done.failures.length + done.blocked.length > 0)
    throw new CcError(`Some paths were not restored. Deal with the cause named beside each, then restore ${id} again.`)
}

function report(call: RestoreCall, id: string, result: SafePlan & Partial<Applied>, workspace: Workspace): void {
  const isDryRun = result.failures === undefined
  const changes = statusesOf(result.changes, workspace)
  const failed = withShownPaths([...result.blocked, ...(result.failures ?? [])], workspace)
  const uncovered = withShownPaths(result.uncovered, workspace)
  const moves = result.moved ?? result.moves
  const moved = moves.map(({from, to}) => ({from: shownPath(from, workspace), to: shownPath(to, workspace)}))
  const left = withShownPaths(result.left, workspace)
  const {safety = null, git} = result
  call.report(call.flags.json, {id, dry_run: isDryRun, safety, changes, moved, failed, left, uncovered, git}, () =>
    [
      ...(changes.length + moved.length + failed.length + left.length === 0
        ? [`Nothing to restore: the files are as ${id} holds them.`]
        : []),
      ...(isDryRun
        ? actionSection(`Restoring ${id} would change`, changes, changes.length)
        : actionSection(`Restored ${id}, changing`, changes)),
      ...movedSection(isDryRun ? 'Would move back:' : 'Moved back:', moves, workspace),
      ...section(isDryRun ? 'Cannot be restored:' : 'Not restored:', reasonLines(failed)),
      ...leftSection(left),
      ...uncoveredSection(uncovered),
      ...section('A restore leaves git alone:', git),
      ...undoHint(result.safety),
    ].join('\n'),
  )
}
