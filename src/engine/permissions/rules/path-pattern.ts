import path from 'node:path'
import type {Workspace} from '../../../core/host.js'
import {isInside} from '../../../platform/paths.js'
import type {Disk} from '../disk.js'
import {compileGlob, GLOB_CHARACTER, unescapeGlob} from '../glob.js'
import type {Rule} from './rule.js'

export interface Anchors {
  workspace: Workspace
  home: string
  disk: Disk
}

/** The folders that a pattern starts at, and the rest of it. */
function anchor({pattern = '', decision, folder, inherited}: Rule, {workspace, home}: Anchors): [string[], string] {
  if (pattern.startsWith('//')) return [['/'], pattern.slice(2)]
  if (pattern.startsWith('/')) return [[folder], pattern.slice(1)]
  const inHome = /^(?:~|\$HOME|\$\{HOME\})(?:\/|$)(.*)/s.exec(pattern)
  if (inHome) return [[home], inHome[1] ?? '']
  const restricts = decision !== 'allow'
  // A restriction must not lapse because the run started in a subfolder.
  const here = restricts ? [workspace.cwd, inherited ? folder : workspace.projectRoot] : [workspace.cwd]
  const isNested = inherited && !isInside(folder, workspace.cwd)
  const starts = isNested ? [folder] : here
  if (/^\.\.?(\/|$)/.test(pattern)) return [starts, pattern]
  const anyDepth = /^[^/]+\/?$/.test(pattern) || (restricts && /^[^/]+\/\*\*$/.test(pattern))
  const rest = anyDepth ? `**/${pattern}` : pattern
  return [restricts && !isNested && rest.startsWith('**') ? [...starts, ...workspace.roots] : starts, rest]
}

/** The pattern of a `Read(...)` or `Edit(...)` rule. Restrictions ignore letter case, as some disks do. */
export class PathPattern {
  /** The paths that its literal beginning stands for. */
  readonly bases: readonly string[]
  private readonly glob: string
  private readonly restricts: boolean
  /** Text that every match holds: looking for it is far cheaper than compiling the glob. */
  private readonly needle: string
  private compiled: RegExp | undefined

  constructor(rule: Rule, anchors: Anchors) {
    this.restricts = rule.decision !== 'allow'
    const [starts, rest] = anchor(rule, anchors)
    const names = rest.normalize().split('/').filter(Boolean)
    const isFolder = names.at(-1) === '**' || rest.endsWith('/')
    while (names.at(-1) === '**') names.pop()
    const firstGlob = names.findIndex((name) => GLOB_CHARACTER.test(name))
    const literal = unescapeGlob(names.splice(0, firstGlob < 0 ? names.length : firstGlob).join('/'))
    const bases = [...new Set(starts)].map((start) => path.join(start, literal))
    // A link inside the project must not widen a grant, but the place of /tmp or of a home folder may be one.
    const followsLinks = this.restricts || !bases.some((base) => isInside(anchors.workspace.projectRoot, base))
    const all = followsLinks ? [...bases, ...bases.map(anchors.disk.realPath)] : bases
    this.bases = [...new Set(all.map((base) => this.fold(base)))]
    const takesContents = this.restricts || isFolder || !GLOB_CHARACTER.test(names.at(-1) ?? '')
    this.glob = names.length === 0 ? '' : names.join('/') + (takesContents ? '{,/**}' : '')
    const plain = /[\\[{]/.test(names.join('')) ? [] : names.join('/').split(/[*?/]/)
    this.needle = this.fold(plain.reduce((longest, text) => (text.length > longest.length ? text : longest), ''))
  }

  /** `lower` is `file` in lower case, which the caller works out once for all its rules. */
  matches(file: string, lower: string): boolean {
    const subject = this.restricts ? lower : file
    if (!subject.includes(this.needle)) return false
    for (const base of this.bases) {
      // Paths share long beginnings, so the last character tells them apart soonest.
      if (subject[base.length - 1] !== base[base.length - 1] || !isInside(base, subject)) continue
      if (this.glob === '') return true
      this.compiled ??= compileGlob(this.glob, {dot: true, nocase: this.restricts})
      if (this.compiled.test(subject.slice(base === '/' ? 1 : base.length + 1))) return true
    }
    return false
  }

  private fold(text: string): string {
    return (this.restricts ? text.toLowerCase() : text).normalize()
  }
}
