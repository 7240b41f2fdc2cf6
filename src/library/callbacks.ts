// A program's tools, hooks and approver, as the engine takes them.
import {unlessAborted} from '../core/abort.js'
import type {Approval, Approver} from '../core/approver.js'
import {messageOf, UsageError} from '../core/errors.js'
import type {CallbackHook} from '../core/hooks.js'
import {isJsonObject, type JsonObject} from '../core/json.js'
import {clip} from '../core/text.js'
import type {Tool as EngineTool} from '../core/tool.js'
import type {ToolIndex} from '../core/tool-index.js'
import type {ConversationOptions, Hook, HookGroup, HookInput, Tool} from './types.js'

const MAX_TOOL_OUTPUT = 100_000

function textOf(value: unknown): string {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
  if (text.length <= MAX_TOOL_OUTPUT) return text.trim() ? text : '(no output)'
  return `${clip(text, MAX_TOOL_OUTPUT).toWellFormed()}\n[Cut at ${MAX_TOOL_OUTPUT} of ${text.length} characters.]`
}

function faultOf(tool: Tool, others: readonly Tool[], builtIn: ToolIndex): string | undefined {
  if (typeof tool?.name !== 'string' || !/^[\w-]{1,64}$/.test(tool.name))
    return 'needs a name of up to 64 letters, digits, _ and -'
  if (builtIn.called(tool.name).length > 0 || others.some(({name}) => name === tool.name))
    return 'has the name of another tool. Rename it'
  if (typeof tool.description !== 'string' || typeof tool.run !== 'function')
    return 'needs a description and a run function'
  const isSchema = isJsonObject(tool.schema) && (tool.schema.type ?? 'object') === 'object' && !('parse' in tool.schema)
  return isSchema ? undefined : 'needs a JSON Schema of type "object" as its schema'
}

export function toolsOf(given: readonly Tool[], builtIn: ToolIndex): EngineTool[] {
  return given.map((tool, index) => {
    const fault = faultOf(tool, given.slice(0, index), builtIn)
    if (fault) throw new UsageError(`The tool "${tool?.name ?? index + 1}" ${fault}.`)
    const {name, description, schema, readOnly} = tool
    return {
      name,
      description,
      schema: {type: 'object', ...schema},
      effects: () => (readOnly ? [] : [{kind: 'mcp', server: 'program', tool: name}]),
      subject: (input) => (Object.keys(input).length > 0 ? JSON.stringify(input) : ''),
      run: async (input, {signal, workspace: {cwd}}) => ({
        text: textOf(await unlessAborted(signal, () => tool.run(structuredClone(input), {signal, cwd}))),
      }),
    }
  })
}

export function hooksOf(given: ConversationOptions['hooks'] = {}): CallbackHook[] {
  const malformed = new UsageError('The option hooks maps an event to functions, or to {matcher, hooks: [functions]}.')
  if (!isJsonObject(given)) throw malformed
  return Object.entries(given).flatMap(([event, entries = []]) =>
    ([entries].flat() as (Hook | HookGroup)[]).flatMap((entry, index) => {
      const group: HookGroup = typeof entry === 'function' ? {hooks: [entry]} : entry
      if (!Array.isArray(group?.hooks) || group.hooks.some((hook) => typeof hook !== 'function')) throw malformed
      return group.hooks.map((hook, place) => ({
        event,
        name: `hooks.${event}[${index}]${place > 0 ? `.hooks[${place}]` : ''}`,
        matcher: group.matcher,
        timeoutSeconds: group.timeout,
        call: (input: JsonObject, signal: AbortSignal) => hook(input as HookInput, {signal}),
      }))
    }),
  )
}

function approvalOf(answer: unknown): Approval {
  const {allow, input, reason} = isJsonObject(answer) ? answer : ({allow: answer} as JsonObject)
  if (allow === true) return isJsonObject(input) ? {answer: 'amended', input} : {answer: 'once'}
  if (allow === false) return {answer: 'no', reason: typeof reason === 'string' ? reason : undefined}
  throw new Error(`it returned ${JSON.stringify(answer)}, not true, false or {allow}`)
}

/** Anything but a clear yes is no. */
export function approverOf({approve}: ConversationOptions, warn: (text: string) => void): Approver | undefined {
  if (!approve) return undefined
  return {
    async approve({call, subject, verdict, change}, signal) {
      const request = {tool: call.name, input: structuredClone(call.input), subject, reason: verdict.reason, change}
      try {
        return approvalOf(await unlessAborted(signal, () => approve(request, {signal})))
      } catch (error) {
        if (!signal.aborted) warn(`approve failed, so ${call.name} was denied: ${messageOf(error)}`)
        return {answer: 'no'}
      }
    },
    ask: async () => [],
  }
}
