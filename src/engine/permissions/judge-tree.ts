import path from 'node:path'
import {displayPath} from '../../platform/paths.js'
import {type Access, changes} from './access.js'
import {isBulkFolder, MAX_TREE_ENTRIES, walkTree} from './disk.js'
import {ask, type Finding} from './finding.js'
import {judgePath, powerOver, restrictionOn, type Spellings, spellingsOf} from './judge-path.js'
import type {Situation} from './policy.js'

const ADVICE = 'Name narrower paths, or use search_files or find_files, which leave such files out'

/** Whether anything under a folder could be judged more strictly than the folder. */
function needsWalk({kind, reach}: Access, {policy, mode}: Situation): boolean {
  const {deny, ask} = policy.rules
  const hasRules = [deny, ask].some(
    (rules) => rules.hasPatterns('read') || (changes({kind}) && rules.hasPatterns('edit')),
  )
  if (hasRules || reach?.followsLinks) return true
  if (changes({kind})) return mode !== 'bypassPermissions' && !reach?.only
  return kind === 'read' && !reach?.rulesOnly && policy.stores() !== undefined
}

/** The objections to what lies under the folder of a recursive command. */
function judgeContents(access: Access, top: Spellings, situation: Situation): Finding[] {
  const {kind, reach = {}} = access
  const {policy} = situation
  const {disk} = policy
  const source = reach.from ?? top.at(-1) ?? top[0]
  if (disk.kindOf(source) !== 'folder' || !needsWalk(access, situation)) return []
  const objections: Finding[] = []
  const entered = new Set([source])
  let inGit: Set<string> | 'all' | undefined
  const gitSees = (file: string): boolean => {
    if (!reach.only) return true
    if (!inGit) {
      const files = disk.gitFiles(source, reach.only)
      inGit = files || reach.only === 'changed' ? new Set(files) : 'all'
    }
    return inGit === 'all' || inGit.has(file)
  }

  const complete = walkTree(disk, source, (file, entry) => {
    const follows = entry.kind === 'link' && reach.followsLinks === true
    const isFolder = entry.kind === 'folder' || (follows && disk.kindOf(file) === 'folder')
    const rest = file.slice(source === '/' ? 1 : source.length + 1)
    const written = path.join(top[0], rest)
    if (objections.at(-1)?.decision === 'deny' || reach.skips?.(rest, isFolder)) return false
    // The name of a closed file shows in any listing; it is a closed folder that must not be entered.
    if (kind === 'list' && !isFolder) return false
    if (reach.only && isFolder) return !isBulkFolder(entry.name)
    const files: Spellings = follows
      ? spellingsOf(written, policy)
      : [written, ...top.slice(1).map((real) => path.join(real, rest))]
    const needsAll = follows || (changes(access) && !reach.only && powerOver(written, policy) !== undefined)
    const finding = needsAll
      ? judgePath(kind, files, situation)
      : restrictionOn(kind, files, situation, kind === 'read' && !reach.rulesOnly)
    if (finding && finding.decision !== 'allow' && gitSees(file)) {
      objections.push(finding)
      return false
    }
    if (!isFolder || isBulkFolder(entry.name)) return false
    const real = follows ? disk.realPath(file) : file
    return !entered.has(real) && Boolean(entered.add(real))
  })

  const name = displayPath(top[0], policy.workspace.cwd)
  if (!complete) objections.push(ask(`it holds over ${MAX_TREE_ENTRIES} entries, too many to check`))
  const advice = changes(access)
    ? 'Name narrower paths'
    : reach.only
      ? "Name narrower paths after --, or leave one out with ':!PATH'"
      : ADVICE
  return objections.map((finding) => ({
    ...finding,
    reason: `it goes through all of "${name}", and ${finding.reason.replace(/\. [A-Z][^.]*$/, '')}. ${advice}`,
  }))
}

/** The verdicts on a path and, for a recursive command, on what lies under it. */
export function judgeAccess(access: Access, situation: Situation): Finding[] {
  const files = spellingsOf(access.path, situation.policy)
  const own = judgePath(access.kind, files, situation)
  return access.reach && own.decision !== 'deny' ? [own, ...judgeContents(access, files, situation)] : [own]
}
