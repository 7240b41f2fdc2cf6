import path from 'node:path'
import {displayPath, isInside} from '../../../platform/paths.js'
import {type Access, changes} from '../access.js'
import {type Disk, walkTree} from '../disk.js'
import {ask, byRule, type Finding} from '../finding.js'
import {judgePath, pathFormsOf, protectedPathOf, restrictionOn} from '../judge-path.js'
import type {JudgeContext} from '../policy.js'
import {type Risk, risksIn, type Step, worst} from '../shell/step.js'
import {readCode} from './code.js'
import {areMergedElsewhere, discardedBy} from './git-state.js'
import {isInstalled} from './installed.js'
import type {Losses} from './losses.js'
import {isInRoots} from './places.js'
import {protectedFileFoundBy} from './reach.js'

/** The line that a step stands in. */
export interface Line {
  steps: readonly Step[]
  losses: Losses
}

const ORDINARY: Risk = {tier: 'medium', why: 'is ordinary work'}

const has = (step: Step, kind: Risk['kind']): boolean => risksIn(step).some((risk) => risk.kind === kind)

/** The files that `find` picks, in place of the folder that it starts in. */
function picked(access: Access, disk: Disk): Access[] {
  const {picks, isWhole, followsLinks} = access.traversal ?? {}
  const top = path.resolve(access.path)
  if (!picks || followsLinks || !changes(access) || disk.kindOf(top) !== 'folder') return [access]
  const found: Access[] = []
  const visit = (file: string, kind: 'file' | 'folder' | 'link'): boolean => {
    const {isPicked, enters} = picks(path.relative(top, file), kind)
    if (isPicked) found.push({kind: access.kind, path: file, traversal: isWhole ? {} : undefined})
    return kind === 'folder' && enters && !(isPicked && isWhole)
  }
  const isComplete = !visit(top, 'folder') || walkTree(disk, top, (file, {kind}) => visit(file, kind))
  return isComplete ? found : [access]
}

/** What is left of a risk once the mode has allowed what it allows. */
function remainderOf(risk: Risk, step: Step, line: Line, {policy}: JudgeContext): Risk | undefined {
  const folders = step.folders ?? []
  switch (risk.kind) {
    case 'code':
    case 'computed':
    case 'computed path':
      return undefined
    case 'piped code':
      return line.steps.some((other) => has(other, 'download')) ? risk : undefined
    case 'deletion':
      return has(step, 'computed path')
        ? {...risk, why: 'deletes files that are only known when it runs', instead: 'Name them, or use find -delete'}
        : undefined
    case 'download':
      return {...risk, tier: 'high'}
    case 'launch':
      return folders.every((folder) => risk.launch && isInstalled(risk.launch, folder, policy)) ? undefined : risk
    case 'lost commits': {
      const {branches} = risk
      const isKept = branches && folders.every((folder) => areMergedElsewhere(branches, folder, policy.disk))
      return isKept ? undefined : {...risk, tier: 'high'}
    }
    default:
      return risk
  }
}

/** A path that code or a computed command may change, as far as rules, protected files and the home folder go. */
function judgeHint(file: string, writes: boolean, context: JudgeContext): Finding | undefined {
  const {policy} = context
  // Scripts and searches name `.git`, or a glob, to leave it out.
  if (path.basename(file) === '.git' || file.includes('*')) return undefined
  const files = pathFormsOf(file, policy)
  const kind = writes ? 'write' : 'read'
  const isOutside = files.some((each) => isInside(policy.home, each) && !isInRoots(each, policy))
  const isProtected = writes && files.some((each) => protectedPathOf(each, policy))
  return isOutside || isProtected ? judgePath(kind, files, context) : restrictionOn(kind, files, context, false)
}

function judgeHints(step: Step, context: JudgeContext): (Finding | undefined)[] {
  const {home} = context.policy
  const {paths, writes} = readCode(step.code ?? '')
  const inCode = paths.flatMap((text) =>
    (step.folders ?? []).map((folder) =>
      text.startsWith('~/') ? path.join(home, text.slice(2)) : path.resolve(folder, text),
    ),
  )
  return [
    ...inCode.map((file) => judgeHint(file, writes, context)),
    ...(step.namedNearby ?? []).map((file) => judgeHint(file, true, context)),
  ]
}

/** A computed path may be one that an Edit rule covers. */
function judgeComputedPath(step: Step, context: JudgeContext): Finding | undefined {
  if (!has(step, 'computed path') || context.sandboxed) return undefined
  const {deny, ask} = context.policy.rules
  const rule = deny.forText('edit', () => true) ?? ask.forText('edit', () => true)
  if (!rule) return undefined
  const reason = `it changes a path that is only known when it runs, and so may be what the rule ${rule.text} restricts. Name the files`
  return {...byRule(rule, '', context), decision: 'ask', reason}
}

/** A computed path may be a protected file that another command on the line finds. */
function judgeFoundFiles(step: Step, {steps}: Line, context: JudgeContext): Finding | undefined {
  const {policy} = context
  const file = step.changesUnknown ? protectedFileFoundBy(steps.slice(0, steps.indexOf(step)), policy) : undefined
  const finding = file === undefined ? undefined : judgePath('write', pathFormsOf(file, policy), context)
  if (!file || !finding) return undefined
  const name = displayPath(file, policy.workspace.cwd)
  const reason = `the files that it changes may include "${name}", which controls what later runs may do. Search narrower folders, or leave that file out`
  return {...finding, reason}
}

/** What a git command would throw away, as uses of each path. Undefined when git cannot say. */
function discardsOf({discard, folders = []}: Step, disk: Disk): Access[] | undefined {
  if (!discard) return []
  const lists = folders.map((folder) => discardedBy(discard, folder, disk))
  if (lists.includes(undefined)) return undefined
  return lists.flatMap((files = []) =>
    files.map((file): Access => ({kind: discard.which === 'changed' ? 'write' : 'delete', path: file, traversal: {}})),
  )
}

/**
 * A step as the workspace mode sees it: without the risks that the mode allows, and with the very files that it
 * changes. `findings` are the questions that no tier covers.
 */
export function inWorkspace(step: Step, line: Line, context: JudgeContext): {step: Step; findings: Finding[]} {
  const {policy} = context
  const discarded = discardsOf(step, policy.disk)
  const own = step.accesses.flatMap((access) => picked(access, policy.disk))
  const isGuardedGit = step.discard !== undefined && has(step, 'deletion')
  const accesses = isGuardedGit ? [...own.filter((access) => !changes(access)), ...(discarded ?? [])] : own

  // A move loses nothing, unless the same line deletes, or it leads out of the folders that checkpoints cover.
  const leaves = own.some(({kind, path}) => kind === 'write' && !isInRoots(policy.disk.realPath(path), policy))
  const deletes = leaves || line.steps.some((other) => has(other, 'deletion'))
  const doomed = [...(deletes && !step.discard ? own.filter(({kind}) => kind === 'delete') : []), ...(discarded ?? [])]
  let loss: Finding | undefined
  for (const access of doomed) loss ??= line.losses.of(access)

  const folder = displayPath(step.folders?.[0] ?? '.', policy.workspace.cwd)
  const findings = [
    discarded ? loss : ask(`git cannot say what this would discard in ${folder}. Name the files`),
    judgeComputedPath(step, context),
    judgeFoundFiles(step, line, context),
    ...judgeHints(step, context),
  ].filter((finding): finding is Finding => finding !== undefined && finding.decision !== 'allow')
  const remainders = risksIn(step).map((risk) => remainderOf(risk, step, line, context))
  const {tier, why, instead} = step.tier === 'low' ? step : worst(ORDINARY, ...remainders)
  return {step: {...step, tier, why, instead, accesses, covered: step.covered && tier !== 'high'}, findings}
}
