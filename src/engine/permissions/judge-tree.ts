import path from 'node:path'
import {displayPath} from '../../platform/paths.js'
import {type Access, changes} from './access.js'
import {isBulkFolder, MAX_TREE_ENTRIES, walkTree} from './disk.js'
import {ask, type Finding} from './finding.js'
import {judgePath, type PathForms, pathFormsOf, protectedPathOf, realOf, restrictionOn} from './judge-path.js'
import type {JudgeContext} from './policy.js'

const ADVICE = 'Name narrower paths, or use search_files or find_files, which leave such files out'

/** Whether anything under a folder could be judged more strictly than the folder. */
function needsWalk({kind, traversal}: Access, {policy, mode}: JudgeContext): boolean {
  const {deny, ask} = policy.rules
  const hasRules = [deny, ask].some(
    (rules) => rules.hasPatterns('read') || (changes({kind}) && rules.hasPatterns('edit')),
  )
  if (hasRules || traversal?.followsLinks) return true
  if (changes({kind})) return mode !== 'bypassPermissions' && !traversal?.only
  return kind === 'read' && !traversal?.rulesOnly && policy.stores() !== undefined
}

/** The ask and deny findings for what lies under the folder of a recursive command. */
function judgeContents(access: Access, top: PathForms, context: JudgeContext): Finding[] {
  const {kind, traversal = {}} = access
  const {policy} = context
  const {disk} = policy
  const source = traversal.from ?? realOf(top)
  const mustFinish = needsWalk(access, context)
  // Any folder may hold another repository, whose files git does not see.
  const mayHoldRules = context.nested !== undefined && (!traversal.only || context.nested.at(source) !== undefined)
  if (disk.kindOf(source) !== 'folder' || !(mustFinish || mayHoldRules)) return []
  const objections: Finding[] = []
  const entered = new Set([source])
  let inGit: Set<string> | 'all' | undefined
  const gitSees = (file: string): boolean => {
    if (!traversal.only) return true
    if (!inGit) {
      const files = disk.gitFiles(source, traversal.only)
      inGit = files || traversal.only === 'changed' ? new Set(files) : 'all'
    }
    return inGit === 'all' || inGit.has(file)
  }

  const complete = walkTree(disk, source, (file, entry) => {
    const follows = entry.kind === 'link' && traversal.followsLinks === true
    const isFolder = entry.kind === 'folder' || (follows && disk.kindOf(file) === 'folder')
    const rest = file.slice(source === '/' ? 1 : source.length + 1)
    const written = path.join(top[0], rest)
    if (objections.at(-1)?.decision === 'deny' || traversal.skips?.(rest, isFolder)) return false
    // A listing may show the name of a denied file, but may not enter a denied folder.
    if (kind === 'list' && !isFolder) return false
    if (traversal.only && isFolder) return !isBulkFolder(entry.name)
    const files: PathForms = follows
      ? pathFormsOf(written, policy)
      : [written, ...top.slice(1).map((real) => path.join(real, rest))]
    const needsAll = follows || (changes(access) && !traversal.only && protectedPathOf(written, policy) !== undefined)
    const finding = needsAll
      ? judgePath(kind, files, context)
      : restrictionOn(kind, files, context, kind === 'read' && !traversal.rulesOnly)
    if (finding && finding.decision !== 'allow' && gitSees(file)) {
      objections.push(finding)
      return false
    }
    if (!isFolder || isBulkFolder(entry.name)) return false
    const real = follows ? disk.realPath(file) : file
    return !entered.has(real) && Boolean(entered.add(real))
  })

  const name = displayPath(top[0], policy.workspace.cwd)
  if (!complete && mustFinish) objections.push(ask(`it holds over ${MAX_TREE_ENTRIES} entries, too many to check`))
  const advice = changes(access)
    ? 'Name narrower paths'
    : traversal.only
      ? "Name narrower paths after --, or leave one out with ':!PATH'"
      : ADVICE
  return objections.map((finding) => ({
    ...finding,
    reason: `it goes through all of "${name}", and ${finding.reason.replace(/\. [A-Z][^.]*$/, '')}. ${advice}`,
  }))
}

/** The verdicts on a path and, for a recursive command, on what lies under it. */
export function judgeAccess(access: Access, context: JudgeContext): Finding[] {
  const files = pathFormsOf(access.path, context.policy)
  if (access.kind === 'write') context.onWrite?.(realOf(files))
  const own = judgePath(access.kind, files, context)
  return access.traversal && own.decision !== 'deny' ? [own, ...judgeContents(access, files, context)] : [own]
}
