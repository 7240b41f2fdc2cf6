import {oneLine} from '../../core/text.js'
import {
  allow,
  ask,
  BYPASSED,
  byRule,
  deny,
  type Finding,
  grant,
  nestedRestriction,
  type Part,
  refusedByPlan,
  restriction,
} from './finding.js'
import {judgeAccess} from './judge-tree.js'
import type {JudgeContext} from './policy.js'
import type {CommandPattern} from './rules/command-pattern.js'
import type {Rule} from './rules/rule.js'
import type {RuleList} from './rules/rule-set.js'
import {analyseLine} from './shell/line.js'
import {risksIn, type Step} from './shell/step.js'
import {readCode} from './workspace/code.js'
import {inWorkspace} from './workspace/judge-step.js'
import {Losses} from './workspace/losses.js'
import {temporaryFolders} from './workspace/places.js'

const quoted = ({text}: Step): string => `\`${oneLine(text, 80)}\``

const wordsIn = (texts: readonly string[]): Set<string> => new Set(texts.join(' ').split(' '))

function matchesAnyForm(pattern: CommandPattern, {forms}: Step): boolean {
  if (pattern.isCompound && forms.phrases.some((phrase) => pattern.matches(phrase))) return true
  return (
    forms.spelled.some((text) => pattern.matches(text)) || forms.words.some((words) => pattern.matchesLoosely(words))
  )
}

/** A command that is partly computed may turn out to be one that a rule restricts. */
function judgeUnknown(step: Step, context: JudgeContext): Finding | undefined {
  const {beginning} = step.forms
  if (beginning === undefined) return undefined
  const {rules} = context.policy
  const test = (pattern: CommandPattern): boolean => pattern.mayMatch(beginning)
  const rule = rules.deny.forCommand(context.tool, test) ?? rules.ask.forCommand(context.tool, test)
  if (!rule) return undefined
  const reason = `${quoted(step)} is only known when it runs, so it may be what the rule ${rule.text} restricts. Write the command out in full`
  return {...byRule(rule, '', context), decision: 'ask', reason}
}

/** The files that `xargs` or `$(...)` hands to a command may be ones that an Edit deny rule covers. */
function judgeUnknownFiles(step: Step, context: JudgeContext): Finding | undefined {
  if (!step.changesUnknown || context.sandboxed) return undefined
  const rule = context.policy.rules.deny.forText('edit', () => true)
  if (!rule) return undefined
  const reason = `${quoted(step)} changes files that are only known when it runs, so they may be what the rule ${rule.text} restricts. Name the files`
  return {...byRule(rule, '', context), decision: 'ask', reason}
}

function judgeTier(step: Step, context: JudgeContext): Finding {
  const {mode, policy, tool} = context
  const {tier, forms} = step
  const subject = quoted(step)
  const what = `${subject} ${step.why}`
  if (tier === 'catastrophic') return deny(`${what}, which no mode or rule allows`)
  if (mode === 'plan' && tier !== 'low') return refusedByPlan(what)
  if (step.unreadable) return ask(`${what}, so it cannot be checked against the rules. ${step.unreadable}`)
  if (step.covered || (tier === 'low' && !policy.classifyAllShell)) return allow(what)
  if (mode === 'bypassPermissions') return BYPASSED
  if (tier === 'guarded')
    return ask(`${what}, which always needs approval: no allow rule lifts that. ${step.instead ?? 'Do without it'}`)
  const allowForms = forms.allowForms()
  const granted = grant(
    context,
    subject,
    (rules) =>
      rules.forTool(tool) ??
      rules.forCommand(
        tool,
        (pattern) => allowForms.some(({text, from}) => pattern.head.length >= from && pattern.matches(text)),
        wordsIn(allowForms.map(({text}) => text)),
      ),
  )
  if (granted) return granted
  // The sandbox lifts no tier that the workspace mode has only opened to rules.
  if (
    context.sandboxed &&
    mode !== 'plan' &&
    !risksIn(step).some(({kind}) => kind === 'download' || (kind === 'lost commits' && mode === 'workspace'))
  )
    return allow('it runs in the sandbox')
  if ((mode === 'acceptEdits' || mode === 'workspace') && tier !== 'high')
    return allow(
      mode === 'workspace' ? 'the workspace mode allows ordinary work' : 'the acceptEdits mode allows the medium tier',
    )
  const cause = tier === 'low' ? `autoMode.classifyAllShell is on, so ${subject}` : `${what}, so in the ${mode} mode it`
  const pattern = forms.suggestion?.()
  const suggestions = policy.tools.get(tool)?.rules?.suggestsName ? [tool] : pattern ? [`Bash(${pattern})`] : []
  return ask(`${cause} needs approval or an allow rule${step.instead ? `. ${step.instead}` : ''}`, ...suggestions)
}

function judgeStep(step: Step, context: JudgeContext): Part {
  const exposure =
    step.exposes && context.policy.stores()
      ? ask(
          `${quoted(step)} ${step.exposes}, so the credential guard asks first in every mode. Work without the secret`,
        )
      : undefined
  // A rule that allows `mkdir` has allowed its edits inside the roots; a redirection is an edit in its own right.
  const forPaths = step.isRedirection ? context : {...context, editsAsk: false}
  const paths = step.tier === 'catastrophic' ? [] : step.accesses.flatMap((access) => judgeAccess(access, forPaths))
  const byTier = judgeTier(step, context)
  const words = wordsIn([...step.forms.spelled, ...step.forms.words.map(([program = '']) => program)])
  const byCommand = (rules: RuleList): Rule | undefined =>
    rules.forCommand(context.tool, (pattern) => matchesAnyForm(pattern, step), words)
  const places = [...(step.folders ?? []), ...step.accesses.map(({path}) => path)].map(context.policy.disk.realPath)
  const findings = [
    restriction(context, quoted(step), byCommand),
    judgeUnknown(step, context) ?? judgeUnknownFiles(step, context),
    nestedRestriction(
      places,
      context,
      (inner) =>
        restriction(inner, quoted(step), (rules) => rules.forTool(context.tool) ?? byCommand(rules)) ??
        judgeUnknown(step, inner) ??
        judgeUnknownFiles(step, inner),
    ),
    exposure,
    ...(step.isRedirection ? [...paths, byTier] : [byTier, ...paths]),
  ]
  return {text: step.text, tier: step.tier, findings: findings.filter((finding) => finding !== undefined)}
}

/** The workspace mode runs inline code, so the commands that the code plainly starts are judged with it. */
function judgeWorkspaceLine(line: string, cwd: string, context: JudgeContext, isInCode = false): Part[] {
  const {home, disk, env} = context.policy
  const [temporary = '/tmp'] = temporaryFolders(context.policy)
  const steps = analyseLine(line, {cwd, home, disk, env, temporary})
  const losses = new Losses(context)
  return steps
    .filter((step) => !(isInCode && step.unreadable))
    .map((written) => {
      const {step, findings} = inWorkspace(written, {steps, losses}, context)
      const started = (isInCode ? [] : readCode(step.code ?? '').commands)
        .flatMap((command) =>
          (step.folders ?? []).flatMap((folder) => judgeWorkspaceLine(command, folder, context, true)),
        )
        .flatMap((part) => part.findings.filter(({decision}) => decision !== 'allow'))
      const part = judgeStep(step, context)
      return {...part, tier: written.tier, findings: [...part.findings, ...findings, ...started]}
    })
}

export function judgeLine(line: string, context: JudgeContext): Part[] {
  const {workspace, home, disk, env} = context.policy
  if (context.mode === 'workspace') return judgeWorkspaceLine(line, workspace.cwd, context)
  return analyseLine(line, {cwd: workspace.cwd, home, disk, env}).map((step) => judgeStep(step, context))
}
