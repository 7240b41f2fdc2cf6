import {plural} from '../../core/text.js'
import {type GitChange, type GitState, isEqual, type Repository} from './git-state.js'

const listed = (files: readonly string[]): string => files.slice(0, 10).join(' ') + (files.length > 10 ? ' …' : '')

/** Entries whose content git has dropped since. A submodule's commit is not in this repository. */
async function withoutContent(repository: Repository, staged: Map<string, string[]>): Promise<string[]> {
  const hashesOf = (entries: string[]): string[] =>
    entries.flatMap((entry) => (entry.startsWith('160000') ? [] : (entry.split(' ')[1] ?? [])))
  const hashes = [...staged.values()].flatMap(hashesOf)
  const answer = hashes.length > 0 ? await repository.run(['cat-file', '--batch-check'], `${hashes.join('\n')}\n`) : ''
  const missing = new Set(answer.match(/^\w+(?= missing$)/gm))
  return [...staged].flatMap(([file, entries]) => (hashesOf(entries).some((hash) => missing.has(hash)) ? file : []))
}

/**
 * Stages what was staged before the calls, on top of wherever HEAD is now. As with files, a path that somebody else
 * has staged since keeps their entry.
 */
export async function undoIndex(
  repository: Repository,
  changes: readonly GitChange[],
  {now, lines}: {now: GitState; lines: string[]},
): Promise<void> {
  const wanted = new Map(now.staged)
  const restaged = new Set<string>()
  for (const change of changes.toReversed()) {
    const [before, after] = [new Map(change.before.staged), new Map(change.after.staged)]
    for (const file of new Set([...before.keys(), ...after.keys()])) {
      const [was, became, is] = [before.get(file), after.get(file), wanted.get(file)]
      if (isEqual(was, became) || isEqual(is, was) || restaged.has(file)) continue
      if (!isEqual(is, became)) restaged.add(file)
      else if (was) wanted.set(file, was)
      else wanted.delete(file)
    }
  }
  const dropped = await withoutContent(repository, wanted)
  for (const file of dropped) wanted.delete(file)

  const {head} = await repository.position()
  const differences = await repository.indexAgainst(head)
  const updates = new Map(differences.map(([file, inHead]) => [file, inHead.startsWith('0') ? [] : [inHead]]))
  for (const [file, entries] of wanted) updates.set(file, entries)
  for (const [file, entries] of (await repository.state()).staged)
    if (isEqual(entries, updates.get(file))) updates.delete(file)
  if (updates.size > 0) {
    // A mode of 0 removes every stage of a path. Removals come first, since a file may be taking a folder's place.
    const noHash = (differences[0]?.[1] ?? [...wanted.values()].flat()[0])?.split(' ')[1] ?? head ?? ''
    const removals = [...updates.keys()].map((file) => `0 ${'0'.repeat(noHash.length)}\t${file}\n`)
    const additions = [...updates].flatMap(([file, entries]) => entries.map((entry) => `${entry}\t${file}\n`))
    await repository.run(['update-index', '--index-info'], [...removals, ...additions].join(''))
    await repository.succeeds(['update-index', '-q', '--unmerged', '--refresh'])
    if (!isEqual((await repository.state()).staged, now.staged)) lines.push('What was staged is as it was.')
  }
  if (restaged.size > 0)
    lines.push(
      `The index keeps what has been staged since for ${plural(restaged.size, 'path')}. To unstage: git restore --staged ${listed([...restaged])}`,
    )
  if (dropped.length > 0)
    lines.push(`Git has dropped what was staged for some paths. To stage the files: git add ${listed(dropped)}`)
}
