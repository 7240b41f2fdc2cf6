import {parseLooseJson} from '../../config/json-file.js'
import {CcError, messageOf, refuseNewerFormat, UsageError} from '../../core/errors.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import {type AssistantMessage, textOf, toolCallsOf} from '../../core/messages.js'
import type {Provider, StopReason} from '../../core/provider.js'
import {plural} from '../../core/text.js'
import {NO_USAGE} from '../../core/usage.js'
import {readUserFile, writeAtomically} from '../../platform/files.js'
import {newCallId} from './wires/calls.js'

/** A script of this format is a bare list. A later one will be an object that names its version. */
const SCRIPT_FORMAT = 1
const MAX_SCRIPT_BYTES = 64 * 1024 * 1024
const STOPS: readonly StopReason[] = ['end', 'tool_use', 'max_tokens', 'refusal', 'paused']
const SHAPE = '[{"text": "…", "tools": [{"name": "…", "input": {}}]}]'

interface ScriptedReply {
  text?: string
  thinking?: string
  tools?: {name: string; input?: JsonObject; invalid?: string}[]
  stop?: StopReason
}

function faultIn(reply: unknown): string | undefined {
  if (!isJsonObject(reply)) return 'is not an object'
  const {text = '', thinking = '', tools = [], stop = 'end'} = reply
  const isCall = (call: unknown): boolean =>
    isJsonObject(call) && typeof call.name === 'string' && isJsonObject(call.input ?? {})
  if (typeof text !== 'string' || typeof thinking !== 'string') return 'has a "text" or "thinking" that is not text'
  if (!Array.isArray(tools) || !tools.every(isCall)) return 'has "tools" that are not each a "name" with an "input"'
  return STOPS.includes(stop as StopReason) ? undefined : `has a "stop" that is none of ${STOPS.join(', ')}`
}

function readScript(file: string): ScriptedReply[] {
  const text = readUserFile(file, MAX_SCRIPT_BYTES)
  if (text === undefined) throw new UsageError(`--fake: there is no file ${file}. Check the path.`)
  const script = parseLooseJson(text, file)
  if (isJsonObject(script)) refuseNewerFormat(file, script.version, SCRIPT_FORMAT)
  if (!Array.isArray(script)) throw new UsageError(`${file} is not a list of replies. Write it as ${SHAPE}.`)
  for (const [at, reply] of script.entries())
    if (faultIn(reply)) throw new UsageError(`${file}: reply ${at + 1} ${faultIn(reply)}. Write it as ${SHAPE}.`)
  return script
}

/** Plays a script's replies in order, whatever it is asked. */
export function fakeProvider(file: string, contextWindow = 200_000): Provider {
  const replies = readScript(file)
  let played = 0
  return {
    name: 'fake',
    contextWindow: async () => contextWindow,
    repliesLeft: () => replies.length - played,
    isScriptOver: () => played >= replies.length,
    async *stream({model, signal}) {
      signal.throwIfAborted()
      const reply = replies[played++]
      if (!reply) throw new CcError(`The script ${file} ran out after ${plural(replies.length, 'turn')}. Add a reply.`)
      const {text, thinking, tools = [], stop = tools.length > 0 ? 'tool_use' : 'end'} = reply
      const said = [
        ...(thinking ? [{type: 'thinking' as const, text: thinking}] : []),
        ...(text ? [{type: 'text' as const, text}] : []),
      ]
      yield* said
      const calls = tools.map(({name, input, invalid}) => ({id: newCallId(), name, input: input ?? {}, invalid}))
      const content = [...said, ...calls.map((call) => ({type: 'tool_call' as const, ...call}))]
      yield {type: 'usage', record: {provider: 'fake', model, usage: NO_USAGE}}
      yield {type: 'reply', message: {role: 'assistant', content, provider: 'fake', model}, stop}
    },
  }
}

function scripted(message: AssistantMessage, stop: StopReason): ScriptedReply {
  const tools = toolCallsOf(message).map(({name, input, invalid}) => ({name, input, invalid}))
  return {
    text: textOf(message.content) || undefined,
    tools: tools.length > 0 ? tools : undefined,
    stop: stop === 'end' || stop === 'tool_use' ? undefined : stop,
  }
}

/** Writes the replies as a script for `--fake`. The file is whole after each one, however the run ends. */
export function recorded(provider: Provider, file: string, hideKeys: (text: string) => string): Provider {
  const lines: string[] = []
  const save = (): void => {
    try {
      writeAtomically(file, `[\n${lines.join(',\n')}\n]\n`, {shared: true})
    } catch (error) {
      throw new CcError(`--record: could not write ${file}: ${messageOf(error)}`)
    }
  }
  return {
    ...provider,
    async *stream(request) {
      // A path that cannot be written fails before anything is paid for.
      if (lines.length === 0) save()
      for await (const event of provider.stream(request)) {
        if (event.type === 'reply') {
          lines.push(`  ${hideKeys(JSON.stringify(scripted(event.message, event.stop)))}`)
          save()
        }
        yield event
      }
    },
  }
}
