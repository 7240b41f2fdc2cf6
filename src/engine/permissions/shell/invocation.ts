import path from 'node:path'
import {changes} from '../access.js'
import {accessesOf, riskOfPaths} from './accesses.js'
import {asWritten, formsOf, isStandard, type Wrapping} from './forms.js'
import {withLinksFollowed} from './links.js'
import {INLINE_CODE, type Inner, type Profile, RUNS_CODE, UNLISTED, using} from './profile.js'
import {applyBuiltin} from './programs/builtins.js'
import {profileOf} from './programs/index.js'
import {codeIn} from './programs/interpreters.js'
import {XARGS_INPUT} from './programs/wrappers.js'
import type {Scope} from './scope.js'
import {isAbove, plainStep, type Risk, type Step, worst} from './step.js'
import {riskOfSetting} from './variables.js'
import {type Arg, isKnown, unknownArg} from './words.js'

/** The most wrappers, shells and substitutions that a command may stand in. */
export const MAX_NESTING = 32

/** What a command inherits from whatever runs it. No key is optional: a copy that gains a key is many times slower. */
export interface CommandContext extends Wrapping {
  scope: Scope
  depth: number
  /** From the variables that are set for it. */
  risk: Risk | undefined
  /** The text of its here-document or here-string. */
  input: Arg | undefined
  covered: boolean | undefined
  /** The files whose names are piped into it. */
  piped: readonly Arg[] | undefined
}

/** Where the steps of a line go, and how shell text inside a command is read. */
export interface Collector {
  /** The files whose names the last command prints. */
  printed: readonly Arg[] | undefined
  readonly steps: readonly Step[]
  add(step: Step): void
  script(text: string, context: CommandContext): void
}

const COMPUTED_NAME: Risk = {tier: 'high', why: 'runs a command that is only known when it runs'}
const COMPUTED_PART: Risk = {...COMPUTED_NAME, kind: 'computed'}
const DISCARDS_SOMEWHERE: Risk = {
  tier: 'medium',
  kind: 'computed path',
  why: 'runs in a folder that is only known when it runs',
}
const COMPUTED_ARGUMENT: Risk = {tier: 'medium', why: 'has an argument that is only known when it runs'}

export function tooDeep(text: string): Step {
  const why = `is nested over ${MAX_NESTING} levels deep`
  return plainStep(text, {tier: 'high', why}, {unreadable: 'Split it into simpler commands'})
}

/** The context of a command for which variables are set, as in `NAME=value command`. */
export function withAssignments(
  context: CommandContext,
  assignments: readonly {text: string; value?: string}[],
): CommandContext {
  if (assignments.length === 0) return context
  const texts = [...context.assignments]
  let {risk} = context
  for (const {text, value} of assignments) {
    const own = riskOfSetting(text.split(/\+?=/, 1)[0] ?? '', value, true)
    if (!own) continue
    risk = worst(own, risk)
    texts.push(text)
  }
  return {...context, risk, assignments: texts}
}

function scopeIn(folders: readonly Arg[], outer: Scope): Scope {
  if (folders.length === 0) return outer
  const scope = outer.subshell()
  for (const folder of folders) {
    if (folder.certainty !== 'unknown') scope.enter(folder.text, {physically: true})
    scope.folderUnknown ||= !isKnown(folder)
  }
  return scope
}

function runInner(inner: Inner, wrapper: readonly Arg[], context: CommandContext, collector: Collector): void {
  if ('args' in inner) {
    const {piped} = context
    const takesPiped =
      piped && !wrapper.some(({text}) => /^(-a|--arg)/.test(text)) && /^(rm|sed|perl)$/.test(inner.args[0]?.text ?? '')
    const args = takesPiped ? inner.args.flatMap((arg) => (arg === XARGS_INPUT ? piped : arg)) : inner.args
    invoke(args, {...context, wrappers: [...context.wrappers, wrapper]}, collector)
    return
  }
  const script = inner.script === 'stdin' ? (context.input ?? unknownArg('')) : inner.script
  if (!isKnown(script)) {
    const forms = {...formsOf(wrapper, RUNS_CODE, 'high', context), beginning: ''}
    // Text that only has variables in it is judged below. Text from a pipe or a lone variable could be anything.
    const isWritten = /^\s*[\w./[]/.test(script.text)
    collector.add(plainStep(asWritten(wrapper), isWritten ? INLINE_CODE : RUNS_CODE, {forms}))
  }
  const scope = inner.sameShell ? context.scope : context.scope.subshell()
  const input = inner.script === 'stdin' ? undefined : context.input
  collector.script(script.text, {...context, scope, input, piped: undefined, wrappers: [...context.wrappers, wrapper]})
}

/** Code that an interpreter reads from a here-document is looked at like code in an argument. */
function withInput(profile: Profile, input: Arg | undefined): Profile {
  if (!input || profile.why !== RUNS_CODE.why || profile.runs) return profile
  const {uses = [], exposes, code} = codeIn([input])
  const risk = profile.kind === 'piped code' ? INLINE_CODE : undefined
  return {
    ...profile,
    ...risk,
    code: `${profile.code ?? ''}\n${code}`,
    uses: [...(profile.uses ?? []), ...uses],
    exposes: profile.exposes ?? exposes,
  }
}

/** A program whose folder alone is computed, or that a variable of one value names, is still known by its name. */
function riskOfName(program: Arg, next: Arg | undefined): Risk | undefined {
  if (isKnown(program) && program.glob === undefined) return undefined
  const isNamed = /^[\w.+-]+$/.test(path.basename(program.text)) && next?.word !== program.word && !program.traversal
  return isNamed && program.glob === undefined ? COMPUTED_PART : COMPUTED_NAME
}

/** Adds the steps of one simple command, and of all that it runs in turn. */
export function invoke(args: readonly Arg[], context: CommandContext, collector: Collector): void {
  const [program, ...rest] = args
  if (!program) return
  if (context.depth > MAX_NESTING) {
    collector.add(tooDeep(asWritten(args)))
    return
  }
  const profile = withInput(profileOf(path.basename(program.text), rest), context.input)
  const {folders = [], runs = [], assignments = []} = profile
  const scope = scopeIn(folders, context.scope)
  const written = profile.uses ?? []
  const own = scope.environment.temporary ? withLinksFollowed(written, scope, collector.steps) : written
  const uses = [...own, ...using('mention', isStandard(program.text) ? [] : [program])]
  const handedOn = new Set(runs.flatMap((inner) => ('args' in inner ? inner.args : [])).map(({word}) => word))
  const computed = profile.takesAnyText
    ? []
    : rest.filter((arg) => !isKnown(arg) && !handedOn.has(arg.word) && !/^<\(/.test(arg.word.text))
  // A computed word among a wrapper's own may split into several, and so change which command it runs.
  const mayShift = profile.transparent === true && computed.some(({word}) => !/^(\w+=)?"[^"@]*"$/.test(word.text))
  const risk = worst(
    profile,
    riskOfName(program, rest[0]),
    mayShift && COMPUTED_PART,
    profile.discard && scope.folderUnknown && DISCARDS_SOMEWHERE,
    !isStandard(program.text) && UNLISTED,
    riskOfPaths(uses, scope),
    computed.length > 0 && !profile.transparent && COMPUTED_ARGUMENT,
    !profile.transparent && context.risk,
  )
  const accesses = [...accessesOf(uses, scope), ...accessesOf(using('list', folders.slice(0, 1)), context.scope)]
  if (folders.length > 1) accesses.push(...accessesOf(using('list', [unknownArg('.')]), scope))
  if (!profile.transparent || risk.tier !== 'low' || accesses.length > 0) {
    const forms = formsOf(args, profile, risk.tier, context)
    const text = [...context.assignments, asWritten(args)].join(' ')
    const covered = context.covered && !isAbove(risk.tier, 'medium')
    collector.add({
      text,
      tier: risk.tier,
      why: risk.why,
      instead: risk.instead,
      among: risk.among,
      code: profile.code,
      discard: profile.discard,
      forms: mayShift ? {...forms, beginning: ''} : forms,
      accesses,
      folders: scope.folders,
      changesUnknown: uses.some((use) => changes(use) && use.arg.certainty === 'unknown' && use.arg.head === ''),
      exposes: profile.exposes,
      covered,
    })
  }
  collector.printed = profile.prints
  applyBuiltin(program.text, rest, context.scope)
  if (runs.length === 0) return

  const settings = assignments.map((arg) => ({
    text: arg.text,
    value: isKnown(arg) ? arg.text.replace(/^[^=]*=/, '') : undefined,
  }))
  // Only these run a builtin in the shell itself: after `env cd x`, the shell is where it was.
  const innerScope = /^(builtin|command|eval)$/.test(program.text) ? scope : scope.subshell()
  const inner = withAssignments(
    {...context, scope: innerScope, depth: context.depth + 1, covered: profile.covers},
    settings,
  )
  for (const each of runs) runInner(each, args, inner, collector)
}
