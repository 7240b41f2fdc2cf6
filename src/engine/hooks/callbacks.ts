import {messageOf, UsageError} from '../../core/errors.js'
import type {CallbackHook} from '../../core/hooks.js'
import type {ToolIndex} from '../../core/tool-index.js'
import {misspeltTool} from '../../core/tool-slip.js'
import {type Hook, MAX_TIMEOUT_SECONDS} from './config.js'
import {EVENT_NAMES, EVENTS, findEvent} from './events.js'
import {isPermissionRule, type Matcher, parseMatcher} from './matcher.js'

function matcherOf({event, matcher: text = ''}: CallbackHook, tools: ToolIndex): Matcher {
  try {
    const matcher = parseMatcher(text)
    if (isPermissionRule(text, matcher, tools)) throw new Error('it is a permission rule, and matches no tool')
    for (const name of event === 'PreToolUse' && Array.isArray(matcher) ? matcher : []) {
      const slip = misspeltTool(name, tools)
      if (slip) throw new Error(slip)
    }
    return matcher
  } catch (error) {
    throw new UsageError(
      `The ${event} matcher "${text}" cannot be used (${messageOf(error)}). Write it like "Edit|Write".`,
    )
  }
}

/** A program's hooks. Any of them may be a guard, so one that could never run is refused. */
export function callbackHooks(given: readonly CallbackHook[], tools: ToolIndex): Hook[] {
  return given.map((hook) => {
    const event = findEvent(hook.event)
    if (!event)
      throw new UsageError(
        `The hook event "${hook.event}" is not supported, so nothing was run. Use one of ${EVENT_NAMES.join(', ')}.`,
      )
    return {
      event,
      matcherText: hook.matcher ?? '',
      matcher: matcherOf({...hook, event}, tools),
      command: hook.name,
      call: hook.call,
      args: undefined,
      condition: undefined,
      timeoutSeconds: Math.min(hook.timeoutSeconds || EVENTS[event].timeoutSeconds, MAX_TIMEOUT_SECONDS),
      onFailure: hook.onFailure,
      background: false,
      file: 'the program that started this run',
      folder: undefined,
    }
  })
}
