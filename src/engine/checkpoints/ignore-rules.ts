import fs from 'node:fs'
import path from 'node:path'
import ignore, {type Ignore} from 'ignore'
import type {Host} from '../../core/host.js'
import {decodeText} from '../../platform/files.js'
import {findGitRoot} from '../../platform/git.js'
import {ancestorsOf, isInside} from '../../platform/paths.js'
import {askGit} from './ask-git.js'
import {contentId} from './content-id.js'
import {childOf, onDisk} from './names.js'

const MATCHING = {ignorecase: false, allowRelativePaths: true}

const hashOf = (text: string): string => contentId(Buffer.from(text)).slice(0, 16)

/** The patterns of one ignore file, which apply below `base`. They are compiled only if a new name turns up. */
interface Level {
  base: string
  text: string
  matcher?: Ignore
}

/** Like git, this takes a file that cannot be read for an empty one. */
function patternsIn(file: string): string {
  try {
    const isFile = fs.statSync(onDisk(file), {throwIfNoEntry: false})?.isFile()
    return isFile ? decodeText(fs.readFileSync(onDisk(file))) : ''
  } catch {
    return ''
  }
}

function matcherOf(level: Level): Ignore {
  level.matcher ??= ignore(MATCHING).add(level.text)
  return level.matcher
}

function test(level: Level, file: string, isFolder: boolean): {ignored: boolean; unignored: boolean} {
  return matcherOf(level).test(path.relative(level.base, file) + (isFolder ? '/' : ''))
}

/**
 * A matcher ignores everything under an ignored folder. When an inner .gitignore re-includes that folder, the outer
 * matcher needs the same exception.
 */
function letBackIn(outer: Level, inner: readonly Level[], file: string): void {
  for (const level of inner)
    for (let folder = path.dirname(file); folder !== level.base; folder = path.dirname(folder))
      if (test(level, folder, true).unignored && test(outer, folder, true).ignored)
        matcherOf(outer).add(`!/${path.relative(outer.base, folder).replace(/[\\*?[]/g, '\\$&')}/`)
}

/** The files that git tracks, and the folders above them. No pattern applies to these. */
class TrackedPaths {
  private paths: Set<string> | undefined

  /** `listed` is what `git ls-files -z` printed. A clean checkout seldom needs it taken apart. */
  constructor(
    private readonly top = '',
    readonly listed = '',
  ) {}

  has(file: string): boolean {
    if (!this.paths) {
      this.paths = new Set()
      for (let name of this.listed.split('\0'))
        for (; name && !this.paths.has(name); name = name.slice(0, Math.max(0, name.lastIndexOf('/'))))
          this.paths.add(name)
    }
    return this.paths.has(file.slice(childOf(this.top, '').length))
  }
}

/** What git would ignore in one folder. */
export class IgnoreRules {
  constructor(
    /** Innermost first. */
    private readonly levels: readonly Level[] = [],
    private readonly tracked = new TrackedPaths(),
    /** A hash of the rules, which shows whether they have changed since an earlier snapshot. */
    readonly key: string = hashOf(tracked.listed),
  ) {}

  ignores(file: string, isFolder: boolean): boolean {
    // Matching is too slow for every file of a large tree, and most files are tracked.
    if (this.levels.length === 0 || (!isFolder && this.tracked.has(file))) return false
    for (const [index, level] of this.levels.entries()) {
      if (test(level, file, isFolder).ignored) letBackIn(level, this.levels.slice(0, index), file)
      const {ignored, unignored} = test(level, file, isFolder)
      if (ignored || unignored) return ignored && !this.tracked.has(file)
    }
    return false
  }

  /** The rules inside a folder, with those of its own `.gitignore`. */
  enter(folder: string): IgnoreRules {
    return this.adding(folder, patternsIn(childOf(folder, '.gitignore')))
  }

  adding(base: string, text: string): IgnoreRules {
    if (text === '') return this
    return new IgnoreRules([{base, text}, ...this.levels], this.tracked, hashOf(`${this.key}${base}\0${text}`))
  }
}

/** The rules that hold in a whole repository. Git is only asked questions, and without it the defaults hold. */
async function repositoryRules(top: string, {env, places}: Host): Promise<IgnoreRules> {
  const ask = (...args: string[]): Promise<string> => askGit(top, env, ...args).catch(() => '')
  const [personal, local, listed] = await Promise.all([
    ask('config', '--path', 'core.excludesFile'),
    fs.existsSync(path.join(top, '.git/HEAD')) ? '' : ask('rev-parse', '--git-path', 'info/exclude'),
    ask('ls-files', '-z'),
  ])
  const configHome = env.XDG_CONFIG_HOME || path.join(places.home, '.config')
  return new IgnoreRules([], new TrackedPaths(top, listed))
    .adding(top, patternsIn(path.resolve(top, personal || path.join(configHome, 'git/ignore'))))
    .adding(top, patternsIn(path.resolve(top, local || '.git/info/exclude')))
}

/** The rules that a root inherits from its repository. A root that is itself ignored inherits none. */
export async function rulesAround(root: string, host: Host): Promise<IgnoreRules> {
  const top = findGitRoot(root)
  if (top === undefined) return new IgnoreRules()
  const above = ancestorsOf(root).filter((folder) => folder !== root && isInside(top, folder))
  const rules = above.reduceRight((outer, folder) => outer.enter(folder), await repositoryRules(top, host))
  return root !== top && rules.ignores(root, true) ? new IgnoreRules() : rules
}
