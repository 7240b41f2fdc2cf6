import {messageOf, UsageError} from '../../core/errors.js'
import {plural} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'
import {
  allNestedLayers,
  describeProblem,
  describeRules,
  isModeName,
  lintRules,
  listedRules,
  loadRules,
  nestedRulesOf,
  parseMode,
  startingMode,
} from '../../engine/permissions/index.js'
import {openAsRun, type SourceFlags} from './project.js'

export function overview(call: Call<SourceFlags, {mode?: string}>): void {
  const {args, flags, conversation} = call
  if (args.mode !== undefined) {
    if (!conversation || !isModeName(args.mode))
      throw new UsageError(
        `"${args.mode}" is not a permissions command. Use list, add, remove, reset, mode, test, lint, denials or suggest.`,
      )
    conversation.setMode(parseMode(args.mode))
  }
  const project = openAsRun(call, {settings: flags.settings, trust: flags.trust})
  const mode = conversation?.mode ?? startingMode(project.settings, undefined, call.warn).mode
  const rules = listedRules(loadRules(project, conversation?.options ?? {}, call.warn))
  const table = args.mode === undefined ? `\n${describeRules(rules, project.workspace.cwd)}` : ''
  call.report(flags.json, {mode, rules}, () => `Mode: ${mode}, with ${plural(rules.length, 'rule')}.${table}`)
}

export function list(call: Call<SourceFlags>): void {
  const {flags} = call
  const project = openAsRun(call, {settings: flags.settings, trust: flags.trust})
  const nested = allNestedLayers(project, (error) => call.warn(messageOf(error)))
  const rules = listedRules([
    ...loadRules(project, call.conversation?.options ?? {}, call.warn),
    ...nestedRulesOf(nested, project),
  ])
  call.report(flags.json, rules, () => describeRules(rules, project.workspace.cwd))
}

export function lint(call: Call<SourceFlags>): number {
  const {flags} = call
  // Nothing is run, and the rules of a project are best checked before it is trusted.
  const project = call.openProject({settings: flags.settings, trust: true})
  const {checked, problems} = lintRules(project)
  const lines = problems.map((problem) => describeProblem(problem, project.workspace.cwd))
  const summary = `${plural(problems.length, 'problem')} in ${plural(checked, 'rule')}.`
  call.report(flags.json, {checked, problems}, () => [...lines, summary].join('\n'))
  return problems.length > 0 ? 1 : 0
}
