import type {Project} from '../../config/project.js'
import type {Settings} from '../../config/settings.js'
import {UsageError} from '../../core/errors.js'
import {oncePerText} from '../../core/once.js'
import {type CallScope, type Gate, stricterMode} from '../../core/permissions.js'
import type {McpOptions, PermissionOptions} from '../../core/run-options.js'
import {judgeCall} from './judge.js'
import {pathFormsOf, restrictionOn} from './judge-path.js'
import {objectionTo, startingMode} from './modes.js'
import {NestedRules} from './nested.js'
import {type JudgeContext, type Policy, policyOf} from './policy.js'
import {allowsManagedRulesOnly, loadRules, rulesOfFlag} from './rules/load.js'
import {namesTool} from './rules/rule.js'
import {RuleList} from './rules/rule-set.js'

export {parseMode} from './modes.js'

export interface GateOptions extends PermissionOptions, Pick<McpOptions, 'mcpConfig'> {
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
  let cached: {settings: Settings; policy: Policy} | undefined
  const warnOnce = oncePerText(options.warn)
  let nestedForReads: {policy: Policy; rules: NestedRules} | undefined

  function currentPolicy(): Policy {
    if (cached?.settings !== project.settings)
      cached = {
        settings: project.settings,
        policy: policyOf(project, loadRules(project, options, options.warn), options),
      }
    return cached.policy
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

  function contextOf(tool: string, {preApproved = [], hookAllowed = false, ceiling}: CallScope = {}): JudgeContext {
    const policy = currentPolicy()
    return {
      policy,
      tool,
      mode: stricterMode(mode, ceiling),
      grants: [policy.rules.allow, ...turnGrants(preApproved, policy)],
      hookAllowed,
      editsAsk: options.interactive === true || start.neverAsks,
      sandboxed: options.sandboxed,
      canRestore: options.canRestore,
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
      (offered?.some((rule) => namesTool(rule, tool)) ?? true) && !currentPolicy().rules.deny.forTool(tool),
    mayRead(file) {
      const context = contextOf(project.catalog.tools.providing('file-reader'))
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
      const verdict = judgeCall(call, context, shell?.judgeLine)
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
