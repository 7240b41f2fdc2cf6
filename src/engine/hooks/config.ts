// Reads the value of a `hooks` setting, wherever it is written.
import type {JsonPath} from '../../config/json-file.js'
import type {Layer} from '../../config/layers.js'
import {isProjectLayer} from '../../config/layers.js'
import type {Project} from '../../config/project.js'
import {settingError} from '../../config/settings.js'
import type {Bundle, PluginModule} from '../../core/bundle.js'
import {messageOf} from '../../core/errors.js'
import type {HookCallback} from '../../core/hooks.js'
import type {Env} from '../../core/host.js'
import {isJsonObject, isTextList, type JsonObject} from '../../core/json.js'
import {isSlipOf} from '../../core/slip.js'
import {looseName} from '../../core/text.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {misspeltTool} from '../../core/tool-slip.js'
import {parseRule, type Rule, type RuleOrigin} from '../permissions/rules/rule.js'
import {EVENT_NAMES, EVENTS, type EventName, findEvent} from './events.js'
import {type HttpTarget, httpFaultOf, httpPartsOf} from './http-entry.js'
import {isPermissionRule, type Matcher, parseMatcher} from './matcher.js'
import {HOOKS} from './settings.js'

export const MAX_TIMEOUT_SECONDS = 86_400

export interface Hook {
  event: EventName
  matcherText: string
  matcher: Matcher
  command: string
  /** Runs in place of a process. `command` is then only its name. */
  call?: HookCallback
  /** Where the event is posted in place of a process. `command` is then only its name. */
  http?: HttpTarget
  /** With these, `command` is a program and no shell is used. */
  args: string[] | undefined
  /** A permission rule that the call must match. */
  condition: Rule | undefined
  timeoutSeconds: number
  /** Undefined leaves it to the event: a PreToolUse hook that cannot start or finish blocks. */
  onFailure: 'block' | 'continue' | undefined
  background: boolean
  file: string
  /** Where it runs, when its file belongs to another folder than the project's root. */
  folder: string | undefined
  /** Where else its relative script is looked for. */
  scriptFolders?: string[]
  /** Added to its environment. */
  variables?: Env
  /** It is dropped after its first success. */
  once?: boolean
  /** Set for a plugin's code, which runs in place of a command. */
  inProcess?: {bundle: Bundle; module: PluginModule}
}

export interface HookConfig {
  hooks: Hook[]
  /** What was skipped, each with its file and line. */
  problems: string[]
}

function commandFaultOf({command, args}: JsonObject): string | undefined {
  if (typeof command !== 'string' || command.trim() === '') return 'a hook needs a "command". Add one.'
  if (args !== undefined && !isTextList(args)) return '"args" must be a list of strings.'
  return undefined
}

function faultOf({timeout, onFailure, if: condition}: JsonObject, tools: ToolIndex): string | undefined {
  if (timeout !== undefined && !(Number(timeout) > 0)) return '"timeout" must be a number of seconds above 0.'
  if (onFailure !== undefined && !/^(block|continue)$/i.test(String(onFailure)))
    return '"onFailure" must be "block" or "continue".'
  try {
    conditionOf(condition, {source: '', folder: ''}, tools)
    return undefined
  } catch {
    return '"if" must be one permission rule, such as "Bash(git push *)".'
  }
}

/** A condition is matched as a deny rule is. */
function conditionOf(written: unknown, origin: Omit<RuleOrigin, 'decision'>, tools: ToolIndex): Rule | undefined {
  if (written === undefined) return undefined
  return parseRule(typeof written === 'string' ? written : '', {...origin, decision: 'deny'}, tools)
}

/** A single item stands for a list of one. */
function itemsOf(value: unknown, path: JsonPath): [unknown, JsonPath][] {
  if (Array.isArray(value)) return value.map((item, index) => [item, [...path, index]])
  return value === null ? [] : [[value, path]]
}

function readEvent(
  event: EventName,
  groups: [unknown, JsonPath][],
  layer: Layer,
  {workspace, settings, catalog: {tools}}: Project,
  config: HookConfig,
): void {
  const folder = layer.folder ?? workspace.projectRoot
  // A guard that is misspelt must not be skipped.
  const refuse = (path: JsonPath, fault: string): void => {
    const error = settingError(layer, path, fault)
    if (event === 'PreToolUse') throw error
    config.problems.push(`${error.message} This ${event} hook is skipped.`)
  }
  for (const [group, groupPath] of groups) {
    const {matcher: written, hooks = group} = isJsonObject(group) ? {...group} : ({} as JsonObject)
    const matcherText = Array.isArray(written) ? written.join('|') : (written ?? '')
    let matcher: Matcher
    try {
      if (typeof matcherText !== 'string') throw new Error('it is not text')
      matcher = parseMatcher(matcherText)
    } catch (error) {
      refuse(
        [...groupPath, 'matcher'],
        `this matcher cannot be read (${messageOf(error)}). Write it like "Edit|Write".`,
      )
      continue
    }
    for (const name of event === 'PreToolUse' && Array.isArray(matcher) ? matcher : []) {
      const slip = misspeltTool(name, tools)
      if (slip) config.problems.push(settingError(layer, [...groupPath, 'matcher'], slip).message)
    }
    if (isPermissionRule(matcherText, matcher, tools)) {
      const problem = `the matcher "${matcherText}" matches no tool. Give it the tool's name, and put the rule under "if".`
      config.problems.push(settingError(layer, [...groupPath, 'matcher'], problem).message)
    }
    for (const [item, path] of itemsOf(hooks, hooks === group ? groupPath : [...groupPath, 'hooks'])) {
      const entry: JsonObject = isJsonObject(item) ? {...item} : {command: item}
      const type = String(entry.type ?? ('url' in entry ? 'http' : 'command')).toLowerCase()
      const fault = (type === 'http' ? httpFaultOf(entry, settings) : commandFaultOf(entry)) ?? faultOf(entry, tools)
      if (type !== 'command' && type !== 'http') {
        const problem = `the hook type "${entry.type}" is not supported, so this ${event} hook is skipped. Use "command" or "http".`
        config.problems.push(settingError(layer, path, problem).message)
      } else if (fault) refuse(path, fault)
      else
        config.hooks.push({
          event,
          matcherText,
          matcher,
          command: entry.command as string,
          args: entry.args as Hook['args'],
          condition: conditionOf(entry.if, {source: layer.file, folder, inherited: layer.folder !== undefined}, tools),
          timeoutSeconds: Math.min(Number(entry.timeout ?? EVENTS[event].timeoutSeconds), MAX_TIMEOUT_SECONDS),
          onFailure: (entry.onFailure as string | undefined)?.toLowerCase() as Hook['onFailure'],
          background: String(entry.async) === 'true',
          once: String(entry.once) === 'true',
          file: layer.file,
          folder: layer.folder,
          scriptFolders: isProjectLayer(layer) ? [folder] : undefined,
          ...(type === 'http' && httpPartsOf(entry, settings)),
        })
    }
  }
}

const meansGuard = (event: string): boolean =>
  isSlipOf(event, 'pretooluse') || /^(pre|before)tool(use|call)?$/.test(event)

export function readHooks(value: unknown, layer: Layer, project: Project, config: HookConfig): void {
  if (Array.isArray(value) && value.length === 0) return
  if (!isJsonObject(value)) throw settingError(layer, HOOKS, `"${HOOKS.key}" must be ${HOOKS.expected}.`)
  for (const [written, groups] of Object.entries(value)) {
    const path = [HOOKS.key, written]
    const event = findEvent(written)
    if (event) readEvent(event, itemsOf(groups, path), layer, project, config)
    else if (meansGuard(looseName(written)))
      throw settingError(
        layer,
        path,
        `"${written}" is not a hook event, so its guards would not run. Write "PreToolUse".`,
      )
    else {
      const problem = `the hook event "${written}" is not supported, so its hooks are skipped. Events: ${EVENT_NAMES.join(', ')}.`
      config.problems.push(settingError(layer, path, problem).message)
    }
  }
}
