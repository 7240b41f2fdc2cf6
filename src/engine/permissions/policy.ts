import type {Project} from '../../config/project.js'
import type {Env} from '../../core/host.js'
import type {Mode} from '../../core/permissions.js'
import type {McpOptions} from '../../core/run-options.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {realDisk} from './disk.js'
import type {NestedRules} from './nested.js'
import {guardedStores, protectedPaths} from './protected-paths.js'
import type {Anchors} from './rules/path-pattern.js'
import type {Rule} from './rules/rule.js'
import {type RuleList, type RuleSet, ruleSetOf} from './rules/rule-set.js'
import {CLASSIFY_ALL_SHELL} from './settings.js'
import type {MadeFiles} from './workspace/made.js'

/** The rules and guards that the settings give. It is rebuilt when the settings change. */
export interface Policy extends Anchors {
  rules: RuleSet
  tools: ToolIndex
  env: Env
  /** Undefined when the credential guard is off. */
  stores(): readonly string[] | undefined
  protectedPaths(): readonly string[]
  /** `autoMode.classifyAllShell`: the low tier is treated as the medium one. */
  classifyAllShell: boolean
}

/** All that the verdict on one call depends on, besides the call itself. */
export interface JudgeContext {
  policy: Policy
  /** The rules of other repositories. Absent when one rule is judged alone. */
  nested?: NestedRules
  tool: string
  mode: Mode
  /** The settings' allow rules, then those of this turn. */
  grants: readonly RuleList[]
  hookAllowed: boolean
  editsAsk: boolean
  sandboxed: boolean
  canRestore(path: string): boolean
  /** There is a person who can answer a question. */
  isAttended?: boolean
  made?: Pick<MadeFiles, 'has'>
  /** Whether a file holds output that was saved for the model. */
  isSavedOutput?(path: string): boolean
  /** Is told each path that the call would write. */
  onWrite?(path: string): void
}

function once<Value>(compute: () => Value): () => Value {
  let held: {value: Value} | undefined
  return () => {
    held ??= {value: compute()}
    return held.value
  }
}

export function anchorsOf({workspace, host}: Project): Anchors {
  return {workspace, home: host.places.home, disk: realDisk}
}

export function policyOf(project: Project, rules: readonly Rule[], options: Pick<McpOptions, 'mcpConfig'>): Policy {
  const anchors = anchorsOf(project)
  return {
    ...anchors,
    rules: ruleSetOf(rules, anchors),
    tools: project.catalog.tools,
    env: project.env,
    stores: once(() => guardedStores(project)),
    protectedPaths: once(() => protectedPaths(project, options)),
    classifyAllShell: project.settings.get(CLASSIFY_ALL_SHELL),
  }
}
