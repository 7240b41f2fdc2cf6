import {CcError, UsageError} from '../../core/errors.js'
import type {Decision} from '../../core/permissions.js'
import {splitToolList} from '../../core/tool-names.js'
import type {Call, RawCall} from '../../engine/commands/index.js'
import {
  addRules,
  DECISIONS,
  describeRules,
  lintRules,
  parseMode,
  type RuleScope,
  removeRules,
  startingMode,
} from '../../engine/permissions/index.js'
import {displayPath} from '../../platform/paths.js'
import {openAsRun} from './project.js'

type ScopeFlags = Partial<Record<RuleScope | 'json', boolean>>

function scopeOf(flags: ScopeFlags): RuleScope | undefined {
  return (['local', 'project', 'user'] as const).find((scope) => flags[scope])
}

/** Joins the words of a rule that was typed without quotes, so that none of them is taken for a flag. */
function withWholeRules(argv: readonly string[]): string[] {
  const words: string[] = []
  for (const word of argv)
    words.push(
      /^[\w.-]+\([^)]*$/.test(words.at(-1) ?? '') && !/^--(local|project|user|json)$/.test(word)
        ? `${words.pop()} ${word}`
        : word,
    )
  return words
}

/** The decision may stand before the rules or after them. */
function decisionAndRules(words: readonly string[]): {decision: Decision | undefined; rules: string[]} {
  const texts = words.map((word) => word.trim())
  const decisionOf = (word = ''): Decision | undefined => DECISIONS.find((name) => name === word.toLowerCase())
  const decision = decisionOf(texts[0]) ?? decisionOf(texts.at(-1))
  const rules = texts
    .filter((word) => decision === undefined || decisionOf(word) !== decision)
    .flatMap((word) => (/^[\w.-]+\s*\(/.test(word) ? [word] : splitToolList(word)))
  return {decision, rules}
}

export async function add(call: RawCall<ScopeFlags>): Promise<void> {
  const {positionals, flags} = call.parse(withWholeRules(call.words))
  const {decision, rules} = decisionAndRules(positionals)
  if (!decision || rules.length === 0)
    throw new UsageError('Give allow, ask or deny, and a rule, as in: add allow "Bash(npm test:*)"')
  const project = call.openProject()
  const {file, added} = await addRules(
    project,
    scopeOf(flags) ?? (call.conversation ? 'local' : 'project'),
    decision,
    rules,
  )
  for (const {rule = '', source, message} of lintRules(openAsRun(call)).problems)
    if (source === file && added.includes(rule)) call.warn(`${rule}: ${message}`)
  const name = displayPath(file, project.workspace.cwd)
  call.report(flags.json, {file, decision, added}, () =>
    added.length > 0 ? `Added to ${name}: ${decision} ${added.join(', ')}` : `${name} has that already.`,
  )
}

export async function remove(call: RawCall<ScopeFlags>): Promise<void> {
  const {positionals, flags} = call.parse(withWholeRules(call.words))
  const {decision, rules} = decisionAndRules(positionals)
  if (rules.length === 0) throw new UsageError('Give the rule to remove, as in: remove "Bash(npm test:*)"')
  const project = call.openProject()
  const scope = scopeOf(flags)
  const removed = await removeRules(
    project,
    scope ? [scope] : ['local', 'project'],
    (list, text) => list === (decision ?? list) && rules.includes(text),
  )
  const missing = rules.filter((text) => !removed.some(({rule}) => rule === text))
  if (removed.length > 0)
    call.report(flags.json, removed, () => `Removed:\n${describeRules(removed, project.workspace.cwd)}`)
  if (missing.length > 0)
    throw new CcError(
      `The ${scope ?? "project's"} settings have no such rule: ${missing.join(', ')}. "cc permissions list" shows each rule's file; yours need --user.`,
    )
}

export async function reset(call: Call<{json?: boolean}>): Promise<void> {
  const {flags} = call
  const project = call.openProject()
  const removed = await removeRules(project, ['local'], () => true)
  call.report(flags.json, removed, () =>
    removed.length > 0 ? `Removed:\n${describeRules(removed, project.workspace.cwd)}` : 'There are no local rules.',
  )
}

export async function mode(call: Call<ScopeFlags, {mode?: string}>): Promise<void> {
  const {args, flags, conversation} = call
  const project = call.openProject()
  const scope = scopeOf(flags)
  let stored = ''
  if (args.mode !== undefined) {
    if (!conversation && !scope)
      throw new UsageError('Add --local, --project or --user to store the mode. For one run, use --permission-mode.')
    conversation?.setMode(parseMode(args.mode))
    if (scope) {
      const {mode, neverAsks} = startingMode(project.settings, args.mode, call.warn)
      const value = neverAsks ? 'dontAsk' : mode
      const file = await project.edit(scope, () => [{path: ['permissions', 'defaultMode'], value}])
      stored = `Stored ${value} in ${displayPath(file, project.workspace.cwd)}.\n`
    }
  }
  const mode = conversation?.mode ?? startingMode(openAsRun(call).settings, undefined, call.warn).mode
  call.report(flags.json, {mode}, () => `${stored}Mode: ${mode}.`)
}
