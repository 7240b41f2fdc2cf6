import path from 'node:path'
import {displayPath, isInside, isInsideAnyCase} from '../../platform/paths.js'
import {type Access, changes} from './access.js'
import {isCredential} from './credentials.js'
import {
  allow,
  ask,
  BYPASSED,
  type Finding,
  grant,
  namedGrant,
  nestedRestriction,
  refusedByPlan,
  restriction,
  strictest,
} from './finding.js'
import {escapeGlob} from './glob.js'
import type {JudgeContext, Policy} from './policy.js'
import {PROTECTED_NAMES} from './protected-paths.js'
import type {PathPattern} from './rules/path-pattern.js'
import type {Rule} from './rules/rule.js'
import type {RuleList} from './rules/rule-set.js'
import {isInOwnEnvironment, isInRoots, isOwnTemporary, isToolchain, temporaryFolders} from './workspace/places.js'

/** A path as it was written and where it really leads; one entry when those are the same. */
export type PathForms = readonly [written: string, ...real: string[]]

const VERBS = {read: 'reading', list: 'listing', mention: 'using', write: 'changing', delete: 'deleting'}

export function pathFormsOf(file: string, {disk}: Policy): PathForms {
  const written = path.resolve(file)
  const real = disk.realPath(file)
  return real === written ? [written] : [written, real]
}

export const realOf = (files: PathForms): string => files.at(-1) ?? files[0]

function shown(files: PathForms, {workspace}: Policy): string {
  const [written, real] = files.map((file) => displayPath(file, workspace.cwd))
  return real === undefined ? `${written}` : `${written} (which leads to ${real})`
}

function ruleFor(tool: 'Read' | 'Edit', file: string, {workspace, home, disk}: Policy): string {
  // `./` follows the working directory, so a rule that is saved from a subfolder starts at the project's root.
  const [start, folder] = isInside(workspace.projectRoot, file)
    ? [workspace.cwd === workspace.projectRoot ? './' : '/', workspace.projectRoot]
    : isInside(home, file)
      ? ['~/', home]
      : ['//', '/']
  const rest = [escapeGlob(path.relative(folder, file)), disk.kindOf(file) === 'folder' ? '**' : '']
  return `${tool}(${start}${rest.filter(Boolean).join('/')})`
}

/** With `bare`, a rule without a pattern counts too. */
function ruleOn(kind: Access['kind'], files: PathForms, context: JudgeContext, bare: boolean): Finding | undefined {
  const {policy, tool} = context
  const family = changes({kind}) ? 'edit' : 'read'
  const find = (rules: RuleList): Rule | undefined => {
    for (const file of files) {
      const unreadable =
        family === 'edit' && rules === policy.rules.deny ? rules.forPath('read', tool, file) : undefined
      const rule = rules.forPath(family, tool, file) ?? unreadable
      if (rule) return rule
    }
    return bare ? (rules.forFamily(family) ?? rules.forTool(tool)) : undefined
  }
  const isRuled = find(policy.rules.deny) ?? find(policy.rules.ask)
  return isRuled && restriction(context, `${VERBS[kind]} ${shown(files, policy)}`, find)
}

/** The restrictions that apply in every mode: deny rules, ask rules and the credential guard. */
export function restrictionOn(
  kind: Access['kind'],
  files: PathForms,
  context: JudgeContext,
  guarded = true,
): Finding | undefined {
  const {policy} = context
  const own = ruleOn(kind, files, context, false)
  const nested = nestedRestriction(files.map(path.dirname), context, (inner) => ruleOn(kind, files, inner, true))
  if (own || nested) return own && nested ? strictest([own, nested]) : (own ?? nested)
  const stores = guarded && kind !== 'list' ? policy.stores() : undefined
  if (!stores || !files.some((file) => isCredential(file, stores))) return undefined
  // A virtual environment is often named .env.
  if (
    policy.disk.kindOf(files[0]) === 'folder' &&
    !files.some((file) => stores.some((store) => isInsideAnyCase(store, file)))
  )
    return undefined
  return ask(
    `${shown(files, policy)} may hold credentials, so the credential guard asks first in every mode. Work without its contents`,
  )
}

/** The protected file or folder that a path is, or lies in. */
export function protectedPathOf(file: string, policy: Policy): string | undefined {
  // A worktree under .claude/ is an ordinary place to work in.
  const root =
    policy.workspace.roots.find(
      (folder) => isInside(folder, file) && !PROTECTED_NAMES.includes(path.basename(folder)),
    ) ?? '/'
  const isAboveWork = (place: string): boolean => place !== root && isInside(place, root)
  const listed = policy.protectedPaths().find((place) => isInsideAnyCase(place, file) && !isAboveWork(place))
  if (listed) return listed
  const names = path.relative(root, file).split(path.sep)
  const index = names.findIndex((name) => PROTECTED_NAMES.includes(name.toLowerCase()))
  return index < 0 ? undefined : path.join(root, ...names.slice(0, index + 1))
}

/** An allow rule needs both the link and its target to match. */
function allowing(
  family: 'read' | 'edit',
  files: PathForms,
  tool: string,
  accepts?: Parameters<RuleList['forPath']>[3],
) {
  return (rules: RuleList): Rule | undefined =>
    rules.forPath(family, tool, realOf(files), accepts) && rules.forPath(family, tool, files[0])
}

function suggest(tool: 'Read' | 'Edit', files: PathForms, policy: Policy): string[] {
  return files.map((file) => ruleFor(tool, file, policy))
}

function judgeRead(kind: Access['kind'], files: PathForms, context: JudgeContext): Finding {
  const {policy, tool, mode} = context
  const name = shown(files, policy)
  const real = realOf(files)
  if (isInRoots(real, policy)) return allow(`${name} is inside the working folders`)
  if (mode === 'bypassPermissions') return BYPASSED
  if (context.isSavedOutput?.(real)) return allow(`${name} is output that was saved for the model`)
  if (mode === 'workspace') {
    const listsSystem = kind === 'list' && /^\/usr(\/local)?$/.test(real) && !isInside(real, policy.home)
    if (listsSystem || isToolchain(real, policy) || isInOwnEnvironment(real, context))
      return allow(`${name} belongs to a toolchain or a dependency`)
    if (isOwnTemporary(real, context) || (kind === 'list' && temporaryFolders(policy).includes(real)))
      return allow(`${name} is temporary, and nobody else's`)
  }
  const find = (rules: RuleList): Rule | undefined => {
    // A rule for all of Bash grants commands, not the files outside that they name.
    const own = rules.forTool(tool)
    return rules.forFamily('read') ?? (own?.family === 'read' ? own : allowing('read', files, tool)(rules))
  }
  return (
    grant(context, `reading ${name}`, find) ??
    ask(
      `${name} is outside the working folders. Stay inside them, or have it added with --add-dir`,
      ...suggest('Read', files, policy),
    )
  )
}

function judgeChange(kind: Access['kind'], files: PathForms, context: JudgeContext): Finding {
  const {policy, tool, mode} = context
  const name = shown(files, policy)
  if (mode === 'plan') return refusedByPlan(`this changes ${name}`)
  if (mode === 'bypassPermissions') return BYPASSED
  const subject = `changing ${name}`
  const isTemporary = mode === 'workspace' && isOwnTemporary(realOf(files), context)
  // A repository that the run cloned there may go with its `.git`.
  if (isTemporary && kind === 'delete') return allow(`${name} is temporary, and nobody else's`)
  const protectedPath = files.map((file) => protectedPathOf(file, policy)).findLast(Boolean)
  if (protectedPath !== undefined) {
    const namesIt = ({bases}: PathPattern, {pattern = ''}: Rule): boolean =>
      bases.some((base) => isInside(protectedPath, base)) || pattern.split('/').includes(path.basename(protectedPath))
    const reason = `${name} decides what later runs may do, so changing it needs approval. Say what should change in it instead`
    return (
      namedGrant(context, subject, allowing('edit', files, tool, namesIt)) ??
      ask(reason, ...suggest('Edit', files, policy))
    )
  }
  if (isTemporary) return allow(`${name} is temporary, and nobody else's`)
  if (!isInRoots(realOf(files), policy)) {
    const other = mode === 'workspace' ? ' or to a new temporary file' : ''
    const reason = `${name} is outside the working folders. Write inside them${other}, or have it added with --add-dir`
    return namedGrant(context, subject, allowing('edit', files, tool)) ?? ask(reason, ...suggest('Edit', files, policy))
  }
  if (mode !== 'default' || !context.editsAsk) return allow(`${name} is inside the working folders`)
  const find = (rules: RuleList): Rule | undefined =>
    rules.forFamily('edit') ?? rules.forTool(tool) ?? allowing('edit', files, tool)(rules)
  return grant(context, subject, find) ?? ask('edits ask first in the default mode', ...suggest('Edit', files, policy))
}

/** The verdict on one path, without what lies under it. */
export function judgePath(kind: Access['kind'], files: PathForms, context: JudgeContext): Finding {
  const restricted = restrictionOn(kind, files, context)
  if (kind === 'mention') return restricted ?? allow('no rule covers its arguments')
  const family = changes({kind}) ? 'edit' : 'read'
  const byBareRule = restriction(context, `${VERBS[kind]} any file`, (rules) => rules.forFamily(family))
  const byMode = family === 'edit' ? judgeChange(kind, files, context) : judgeRead(kind, files, context)
  return strictest([restricted, byBareRule, byMode].filter((finding) => finding !== undefined))
}
