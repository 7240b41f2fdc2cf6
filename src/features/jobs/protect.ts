import path from 'node:path'
import picomatch from 'picomatch'
import {statOf} from '../../platform/files.js'
import {findGitRoot, inMainWorkTree} from '../../platform/git.js'
import {resolveTyped} from '../../platform/paths.js'
import {CACHE_FOLDER, digestOf, filesUnder} from '../../platform/walk.js'

/** The files that one pattern covers now. A folder stands for all in it, and a bare name counts at any depth. */
function filesMatching(typed: string, cwd: string, home: string): string[] {
  const pattern = typed.trim()
  const skips = (name: string): boolean => CACHE_FOLDER.test(name) && !pattern.split('/').includes(name)
  const all = (place: string): string[] => (statOf(place)?.isDirectory() ? [...filesUnder(place, skips)] : [place])
  // A real name may hold brackets, as in app/[id]/page.tsx.
  const named = all(resolveTyped(pattern, cwd, home))
  const scanned = pattern.includes('/') ? picomatch.scan(pattern) : {base: '', glob: `**/${pattern}`}
  if (scanned.glob === '') return named
  const root = resolveTyped(scanned.base || '.', cwd, home)
  const glob = scanned.glob.replace(/\/+$/, '')
  const matches = picomatch([glob, `${glob}/**`], {dot: true})
  return [...named, ...[...filesUnder(root, skips)].filter((file) => matches(path.relative(root, file)))]
}

/** The same pattern in this checkout, if it names another checkout of the repository, as a full path does under `--worktree`. */
function inThisCheckout(pattern: string, cwd: string, home: string): string {
  const full = resolveTyped(pattern, cwd, home)
  const [here, there] = [findGitRoot(cwd), findGitRoot(full)]
  if (!here || !there || here === there || inMainWorkTree(here, here) !== inMainWorkTree(there, there)) return pattern
  return path.join(here, path.relative(there, full))
}

/** The files of `--protect`, as they were when the job began. */
export class ProtectedFiles {
  /** The patterns that covered no file. */
  readonly unmatched: string[] = []
  private readonly patterns: string[]
  private readonly before = new Map<string, string | undefined>()

  constructor(
    typed: readonly string[],
    private readonly cwd: string,
    private readonly home: string,
  ) {
    this.patterns = typed.map((pattern) => inThisCheckout(pattern, cwd, home))
    for (const pattern of this.patterns) {
      const files = filesMatching(pattern, cwd, home)
      for (const file of files) this.before.set(file, digestOf(file))
      if (files.every((file) => this.before.get(file) === undefined)) this.unmatched.push(pattern)
    }
  }

  /** Those that were changed, added or removed, relative to the working directory. */
  changed(): string[] {
    const now = this.patterns.flatMap((pattern) => filesMatching(pattern, this.cwd, this.home))
    return [...new Set([...this.before.keys(), ...now])]
      .filter((file) => digestOf(file) !== this.before.get(file))
      .map((file) => path.relative(this.cwd, file))
      .sort()
  }
}
