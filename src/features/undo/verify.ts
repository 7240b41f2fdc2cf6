import {CcError} from '../../core/errors.js'
import {plural} from '../../core/text.js'
import {Store, section, shownPath, verifyStore, withShownPaths} from '../../engine/checkpoints/index.js'
import type {Call} from '../../engine/commands/index.js'

const MAX_IDS_SHOWN = 3

function idsOf(ids: readonly string[]): string {
  return ids.length > MAX_IDS_SHOWN ? `${ids.length} checkpoints from ${ids[0]} to ${ids.at(-1)}` : ids.join(', ')
}

export async function verify(call: Call<{json?: boolean}>): Promise<void> {
  const project = call.openProject()
  const {workspace} = project
  const store = new Store(project)
  const found = await store.locked(() => verifyStore(store))
  const result = {
    ok: found.damaged.length === 0 && found.unreadableLines === 0,
    checkpoints: found.checkpoints,
    repaired: found.repaired.map((file) => shownPath(file, workspace)),
    damaged: withShownPaths(found.damaged, workspace),
    unreadable_journal_lines: found.unreadableLines,
    size_bytes: store.objects.bytes,
  }
  call.report(call.flags.json, result, () =>
    [
      `Checked ${plural(result.checkpoints, 'checkpoint')}, in a store of ${(result.size_bytes / 2 ** 20).toFixed(1)} MiB.`,
      ...section('Repaired from the files on disk:', result.repaired),
      ...section(
        'Damaged, with no intact file to repair them from:',
        result.damaged.map(({path, checkpoints}) => `${path === '.' ? 'every file' : path} (in ${idsOf(checkpoints)})`),
      ),
      ...(found.unreadableLines > 0
        ? [`${plural(found.unreadableLines, 'line')} of the journal cannot be read, so a checkpoint may be missing.`]
        : []),
      ...(result.ok ? ['Every checkpoint is whole.'] : []),
    ].join('\n'),
  )
  if (found.damaged.length > 0)
    throw new CcError(
      'Some stored copies are lost. What is not named here still restores; "cc checkpoint delete ID" removes a damaged checkpoint.',
    )
  if (!result.ok)
    throw new CcError('The journal is damaged. "cc checkpoint prune" drops the lines that cannot be read.')
}
