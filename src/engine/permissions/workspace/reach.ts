// In `grep -rl x . | xargs sed -i`, one command finds the files that another changes.
import path from 'node:path'
import {isInside} from '../../../platform/paths.js'
import type {Access} from '../access.js'
import {isBulkFolder, walkTree} from '../disk.js'
import {protectedPathOf} from '../judge-path.js'
import type {Policy} from '../policy.js'
import type {Step} from '../shell/step.js'
import {isInRoots} from './places.js'

/** The protected files in the working folders. In `.git`, only `config` and the hooks count. */
function protectedFiles(policy: Policy): string[] {
  const {disk} = policy
  const files: string[] = []
  const places = policy
    .protectedPaths()
    .filter((place) => isInRoots(place, policy))
    .flatMap((place) => (path.basename(place) === '.git' ? [`${place}/config`, `${place}/hooks`] : place))
  for (const place of places)
    if (disk.kindOf(place) === 'file') files.push(place)
    else
      walkTree(disk, place, (file, {name, kind}) => {
        if (kind === 'file' && !name.endsWith('.sample')) files.push(file)
        return name !== 'worktrees' && !isBulkFolder(name)
      })
  return files.filter((file) => protectedPathOf(file, policy))
}

function mayPrint({path: start, traversal}: Access, file: string, {disk}: Policy): boolean {
  const top = disk.realPath(start)
  if (!traversal || !isInside(top, file)) return false
  const names = path.relative(top, file).split(path.sep)
  const isReached = names.every((_, index) => {
    const [entry, isFolder] = [names.slice(0, index + 1).join('/'), index < names.length - 1]
    const pick = traversal.picks?.(entry, isFolder ? 'folder' : 'file')
    return pick ? (isFolder ? pick.enters : pick.isPicked) : !traversal.skips?.(entry, isFolder)
  })
  if (!isReached || traversal.finds?.(file) === false) return false
  return !traversal.only || (disk.gitFiles(top, traversal.only)?.includes(file) ?? true)
}

/** Git can say what `git ls-files` will print. */
function listedByGit({forms, folders = [], tier}: Step, {disk}: Policy): string[] {
  const words = tier === 'low' && forms.words.find(([program, name]) => program === 'git' && name === 'ls-files')
  if (!words) return []
  return folders.flatMap((folder) =>
    (disk.askGit(folder, ['ls-files', '-z', ...words.slice(2)]) ?? '')
      .split('\0')
      .map((name) => path.join(folder, name)),
  )
}

/** A protected file whose name one of the steps may print. */
export function protectedFileFoundBy(steps: readonly Step[], policy: Policy): string | undefined {
  const files = protectedFiles(policy)
  const listed = new Set(steps.flatMap((step) => listedByGit(step, policy)))
  const searches = steps.flatMap(({accesses}) => accesses.filter(({kind}) => kind === 'read' || kind === 'list'))
  return files.find((file) => listed.has(file) || searches.some((search) => mayPrint(search, file, policy)))
}
