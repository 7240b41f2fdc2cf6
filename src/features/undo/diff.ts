import {
  isComparable,
  patchOf,
  planRestore,
  Store,
  shownPath,
  statusesOf,
  touchesFile,
  uncoveredSection,
  withShownPaths,
} from '../../engine/checkpoints/index.js'
import type {Call} from '../../engine/commands/index.js'
import {reportWithPatch} from './patch-report.js'

export async function diff(call: Call<{json?: boolean}, {from: string; to?: string}>): Promise<void> {
  const {args} = call
  const project = call.openProject()
  const {workspace} = project
  const store = new Store(project)
  const result = await store.locked(async () => {
    const from = store.journal.find(args.from)
    const to = args.to === undefined ? undefined : store.journal.find(args.to)
    const before = store.stateAt(from)
    const after = to ? store.stateAt(to) : (await planRestore(store, from)).current
    const changes = before.changesTo(after).filter(isComparable)
    const uncovered = new Map([...before.uncovered(), ...after.uncovered()].map((item) => [item.path, item]))
    const patches = changes
      .filter(touchesFile)
      .map((each) => patchOf(each, shownPath(each.path, workspace), store.objects))
    return {
      from: from.id,
      to: to?.id ?? null,
      changes: statusesOf(changes, workspace),
      uncovered: withShownPaths([...uncovered.values()], workspace),
      diff: patches.join(''),
    }
  })
  const lines = [
    result.diff ? {patch: result.diff} : `No file differs between ${result.from} and ${result.to ?? 'the present'}.`,
    ...uncoveredSection(result.uncovered),
  ]
  reportWithPatch(call, result, lines)
}
