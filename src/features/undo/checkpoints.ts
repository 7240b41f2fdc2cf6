import {oneLine, plural} from '../../core/text.js'
import {
  cautiousNow,
  DEFAULT_RETENTION,
  expired,
  expiredInUse,
  infoOf,
  lineOf,
  listCheckpoints,
  notInUse,
  patchOf,
  planRestore,
  removeAbandonedStores,
  removeCheckpoints,
  repositoryOf,
  Store,
  section,
  shownPath,
  statusesOf,
  touchesFile,
  uncoveredSection,
  withShownPaths,
} from '../../engine/checkpoints/index.js'
import type {Call} from '../../engine/commands/index.js'
import {reportWithPatch} from './patch-report.js'

export function list(call: Call<{limit?: number; session?: string; json?: boolean}>, defaultRows: number): void {
  const {flags} = call
  const all = listCheckpoints(call.openProject()).filter(({session = ''}) => session.startsWith(flags.session ?? ''))
  const listed = all.slice(0, flags.limit ?? (flags.json ? all.length : defaultRows))
  call.report(flags.json, listed, () => {
    if (all.length === 0) return 'No checkpoints. "cc checkpoint create" takes one.'
    const more =
      all.length > listed.length ? [`${all.length - listed.length} more; --limit ${all.length} lists all.`] : []
    return [...listed.map(lineOf), ...more].join('\n')
  })
}

export async function create(call: Call<{'add-dir'?: string[]; json?: boolean}>): Promise<void> {
  const {positionals, flags} = call
  const project = call.openProject({addDirs: flags['add-dir']})
  const store = new Store(project)
  const label = oneLine(positionals.join(' '))
  const result = await store.locked(async () => {
    const snapshot = await store.scan()
    const git = await repositoryOf(store)?.position()
    const {id} = store.record(snapshot, {kind: 'manual', label, git})
    return {id, uncovered: withShownPaths(snapshot.uncovered(), project.workspace)}
  })
  if (/^((cp)?\d+|latest)$/i.test(label))
    call.warn(`The label "${label}" reads as an id, so it may find another checkpoint. Use ${result.id} for this one.`)
  call.report(flags.json, result, () => [`Created ${result.id}.`, ...uncoveredSection(result.uncovered)].join('\n'))
}

export async function show(call: Call<{diff?: boolean; json?: boolean}, {id: string}>): Promise<void> {
  const {args, flags} = call
  const project = call.openProject()
  const {workspace} = project
  const store = new Store(project)
  const result = await store.locked(async () => {
    const checkpoint = store.journal.find(args.id)
    const plan = await planRestore(store, checkpoint)
    const since = plan.changes.map(({path, before, after}) => ({path, before: after, after: before}))
    const patches = flags.diff
      ? since.filter(touchesFile).map((c) => patchOf(c, shownPath(c.path, workspace), store.objects))
      : undefined
    const uncovered = withShownPaths([...plan.blocked, ...plan.uncovered], workspace)
    return {...infoOf(checkpoint), changes: statusesOf(since, workspace), uncovered, diff: patches?.join('')}
  })
  const lines = result.changes.map(({status, path}) => `${status.padEnd(8)}  ${path}`)
  reportWithPatch(call, result, [
    lineOf(result),
    ...(lines.length > 0 ? section('Since then:', lines, lines.length) : ['Nothing that it holds has changed since.']),
    ...uncoveredSection(result.uncovered),
    ...(result.diff ? ['', {patch: result.diff}] : []),
  ])
}

export async function remove(call: Call<{json?: boolean}>): Promise<void> {
  const {positionals, flags} = call
  const store = new Store(call.openProject())
  const result = await store.locked(() => {
    const unwanted = [...new Set(positionals.map((id) => store.journal.find(id)))]
    return {deleted: unwanted.map(({id}) => id), freed_bytes: removeCheckpoints(store, unwanted)}
  })
  call.report(flags.json, result, () => `Deleted ${result.deleted.join(', ')}.`)
}

export async function prune(
  call: Call<{keep?: number; days?: number; 'dry-run'?: boolean; json?: boolean}>,
): Promise<void> {
  const {flags} = call
  const {keep = Number.POSITIVE_INFINITY, days = Number.POSITIVE_INFINITY, 'dry-run': isDryRun = false} = flags
  const project = call.openProject()
  const store = new Store(project)
  const result = await store.locked(() => {
    const {checkpoints} = store.journal
    const old =
      (flags.keep ?? flags.days) === undefined
        ? expiredInUse(checkpoints, DEFAULT_RETENTION, cautiousNow(store))
        : expired(checkpoints, {keep, days, keepsManual: false}, cautiousNow(store))
    const unwanted = notInUse(store, old)
    const kept = checkpoints.length - unwanted.length
    const freed = isDryRun ? null : removeCheckpoints(store, unwanted) + removeAbandonedStores(project.host.places)
    return {
      dry_run: isDryRun,
      deleted: unwanted.map(({id}) => id),
      kept,
      in_use: old.length - unwanted.length,
      freed_bytes: freed,
    }
  })
  call.report(flags.json, result, () => {
    const count = plural(result.deleted.length, 'checkpoint')
    const note = result.in_use > 0 ? ` A running job may still need ${result.in_use} of those kept.` : ''
    if (result.freed_bytes === null) return `Would delete ${count} and keep ${result.kept}.${note}`
    return `Deleted ${count} and kept ${result.kept}, freeing ${(result.freed_bytes / 2 ** 20).toFixed(1)} MiB.${note}`
  })
}
