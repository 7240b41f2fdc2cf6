import type {Project} from '../../config/project.js'
import type {HookEvent} from '../../core/hooks.js'
import type {Hook} from './config.js'
import {eventNameOf} from './events.js'
import {matches} from './matcher.js'

async function meetsCondition({condition}: Hook, event: HookEvent, project: Project): Promise<boolean> {
  if (condition === undefined) return true
  if (!('call' in event)) return false
  const {hitsRule} = await import('../permissions/hits-rule.js')
  return hitsRule(condition, {tool: event.call.name, input: event.call.input, effects: event.effects}, project)
}

/** The hooks that an event sets off. The same command in two places runs once. */
export async function selectHooks(hooks: Hook[], event: HookEvent, project: Project): Promise<Hook[]> {
  const name = eventNameOf(event)
  const chosen = new Map<string, Hook>()
  for (const hook of hooks) {
    if (hook.event !== name || !matches(hook.matcher, event, project.catalog.tools)) continue
    const key = hook.inProcess
      ? String(hooks.indexOf(hook))
      : JSON.stringify([hook.command, hook.args, hook.background, hook.folder, hook.http, hook.variables])
    if (!chosen.has(key) && (await meetsCondition(hook, event, project))) chosen.set(key, hook)
  }
  return [...chosen.values()]
}
