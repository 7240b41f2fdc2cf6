import type {Project} from '../../config/project.js'
import type {Settings} from '../../config/settings.js'
import {CcError, UsageError} from '../../core/errors.js'
import {oncePerText} from '../../core/once.js'
import {
  type Admission,
  type CallRules,
  type Gate,
  type GateCall,
  stricterMode,
  type TurnDenial,
} from '../../core/permissions.js'
import type {PermissionOptions, RunOptions} from '../../core/run-options.js'
import {judgeCall} from './judge.js'
import {pathFormsOf, restrictionOn} from './judge-path.js'
import {describeMode} from './mode-facts.js'
import {objectionTo, startingMode} from './modes.js'
import {NestedRules} from './nested.js'
import {type JudgeContext, type Policy, policyOf} from './policy.js'
import {allowsManagedRulesOnly, loadRules, rulesOfFlag} from './rules/load.js'
import {namesTool, type Rule} from './rules/rule.js'
import {RuleList} from './rules/rule-set.js'
import {isUsable, missingRuleWarning} from './usable.js'
import {MadeFiles} from './workspace/made.js'

export interface GateOptions extends PermissionOptions, Pick<RunOptions, 'mcpConfig'> {
  /** Whether shell commands run in a sandbox that may lift the medium and high tiers. */
  sandboxed: boolean
  canRestore(path: string): boolean
  warn(text: string): void
}

/** Throws a UsageError for a mode, or a deny or ask rule, that cannot be read. */
export function createGate(project: Project, options: GateOptions): Gate {
  const offered = options.allowedTools && rulesOfFlag('--allowed-tools', options.allowedTools, 'allow', project)
  const start = startingMode(project.settings, options.permissionMode, options.warn)
  let {mode} = start
  let cached: {settings: Settings; rules: Rule[]; policy: Policy} | undefined
  let narrowed: {base: Policy; denied: string; policy: Policy} | undefined
  const warnOnce = oncePerText(options.warn)
  let nestedForReads: {policy: Policy; rules: NestedRules} | undefined
  const made = new MadeFiles()
  const admitted: Admission = {}
  /** A file that the last verdict trusted a checkpoint to hold. That checkpoint is taken later, and may fail. */
  let entrusted: string | undefined

  const isOwnCommand = ({effects}: GateCall): boolean =>
    effects.length > 0 &&
    effects.every((effect) => effect.kind === 'exec' && effect.command.trim() === admitted.command?.trim())

  /** `--tools` chooses among the registered tools, and has no say over those of MCP servers. */
  function isChosen(tool: string): boolean {
    const {tools} = project.catalog
    return !options.tools || !tools.get(tool) || options.tools.some((name) => tools.names(name, tool))
  }

  function currentPolicy(): Policy {
    if (cached?.settings !== project.settings) {
      const rules = loadRules(project, options, options.warn)
      cached = {settings: project.settings, rules, policy: policyOf(project, rules, options)}
    }
    return cached.policy
  }

  /** With a turn's own deny rules. One that cannot be read throws, so that no call passes. */
  function policyFor(denials: readonly TurnDenial[]): Policy {
    const base = currentPolicy()
    if (denials.length === 0) return base
    const denied = JSON.stringify(denials)
    if (narrowed?.base !== base || narrowed.denied !== denied) {
      const added = denials.flatMap(({rule, source}) => rulesOfFlag(source, [rule], 'deny', project))
      narrowed = {base, denied, policy: policyOf(project, [...(cached?.rules ?? []), ...added], options)}
    }
    return narrowed.policy
  }

  function turnGrants(texts: readonly string[], policy: Policy): RuleList[] {
    if (texts.length === 0 || allowsManagedRulesOnly(project.settings)) return []
    const rules = texts.flatMap((text) => {
      try {
        return rulesOfFlag('allowed-tools', [text], 'allow', project)
      } catch {
        // A grant that cannot be read grants nothing.
        return []
      }
    })
    return [new RuleList(rules, policy)]
  }

  function contextOf(
    tool: string,
    {preApproved = [], denied = [], hookAllowed = false, ceiling}: CallRules = {},
  ): JudgeContext {
    const policy = policyFor(denied)
    return {
      policy,
      tool,
      mode: stricterMode(mode, ceiling),
      grants: [policy.rules.allow, ...turnGrants(preApproved, policy)],
      hookAllowed,
      editsAsk: options.interactive === true || start.neverAsks,
      sandboxed: options.sandboxed,
      canRestore: options.canRestore,
      isAttended: options.interactive === true && !start.neverAsks,
      made,
      isSavedOutput: admitted.isSavedOutput,
    }
  }

  currentPolicy()
  return {
    get mode() {
      return mode
    },
    set mode(next) {
      const objection = objectionTo(next, project.settings)
      if (objection) throw new UsageError(objection)
      mode = next
    },
    offers: (tool) =>
      isChosen(tool) &&
      (offered?.some((rule) => namesTool(rule, tool)) ?? true) &&
      !currentPolicy().rules.deny.forTool(tool),
    mayAllow(tool, scope, hooksMayAllow) {
      // A turn's own rules leave the list of tools, and so the prompt cache, as it is.
      const context = contextOf(tool.name, {...scope, denied: []})
      if (isUsable(tool, context, hooksMayAllow)) return true
      const warning = missingRuleWarning(tool, context, cached?.rules ?? [])
      if (warning) warnOnce(warning)
      return false
    },
    describe(scope) {
      const context = contextOf('', scope)
      const {allowed, rest} = describeMode(context)
      return `Permission mode: ${context.mode}. Allowed: ${allowed}. ${rest}`
    },
    admit: (admission) => void Object.assign(admitted, admission),
    async watch(run) {
      const file = entrusted
      entrusted = undefined
      if (file !== undefined && !options.canRestore(file))
        throw new CcError(
          'Nothing ran: no checkpoint could be taken, so what this deletes could not be brought back. Leave the files, and say that they should go.',
        )
      return made.during(run)
    },
    mayRead(file, {denied} = {}) {
      const context = contextOf(project.catalog.tools.providing('file-reader'), {denied})
      const {policy} = context
      if (policy.rules.deny.forFamily('read')) return false
      if (nestedForReads?.policy !== policy)
        nestedForReads = {policy, rules: new NestedRules(project, policy, warnOnce)}
      context.nested = nestedForReads.rules
      return restrictionOn('read', pathFormsOf(file, context.policy), context) === undefined
    },
    async judge(call, scope) {
      const shell = call.effects.some(({kind}) => kind === 'exec') ? await import('./judge-shell.js') : undefined
      // Any call may clone a repository or change its settings, so what was found before it is forgotten.
      nestedForReads = undefined
      const context = contextOf(call.tool, scope)
      context.nested = new NestedRules(project, context.policy, warnOnce)
      const written: string[] = []
      context.onWrite = (file) => written.push(file)
      let held: string | undefined
      context.canRestore = (file) => {
        const isHeld = options.canRestore(file)
        if (isHeld) held = file
        return isHeld
      }
      // The user chose that command, so the mode has no say in it. Rules and the credential guard still have.
      const isOwn = isOwnCommand(call) && scope?.ceiling !== 'plan'
      const judged = judgeCall(call, isOwn ? {...context, mode: 'bypassPermissions'} : context, shell?.judgeLine)
      entrusted = context.mode === 'workspace' && judged.decision === 'allow' ? held : undefined
      for (const file of written) made.noteTarget(file, judged.decision === 'allow')
      if (judged.decision === 'allow') return isOwn ? {...judged, reason: 'it is the --verify command'} : judged
      const own = admitted.command === undefined || isOwn ? '' : `, and exactly \`${admitted.command}\``
      const verdict = {...judged, modeAllows: describeMode(context).allowed + own}
      if (!start.neverAsks || verdict.decision !== 'ask') return verdict
      return {...verdict, decision: 'deny', reason: `${verdict.reason}. The dontAsk mode refuses whatever would ask`}
    },
    async remember(rules) {
      const {addRules} = await import('./rules/edit.js')
      await addRules(project, 'local', 'allow', rules)
      if (!project.trust.trusted)
        options.warn('The rule is saved, but this project is not trusted, so it does not apply yet. Run "cc trust".')
    },
  }
}
