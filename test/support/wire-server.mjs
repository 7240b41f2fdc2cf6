// A scripted server for the Chat Completions, Responses and Ollama formats, which refuses what each vendor does.
//
// A reply is `{text, thinking, tools: [{name, input, rawInput}], cutOff, finish, noUsage}`, `{events}` sent as they are,
// or a fault: `{status, body, headers}`, or `{cutAt, reset}`. Each reply reports 100 prompt tokens, 40 of them cached.
import http from 'node:http'
import {text as readText} from 'node:stream/consumers'

const halves = (text = '') => [[...text].slice(0, 2).join(''), [...text].slice(2).join('')].filter(Boolean)
const argumentsOf = ({input = {}, rawInput}) => rawInput ?? JSON.stringify(input)
const SIGNED = {google: {thought_signature: 'signed'}}

function callDeltas(vendor, call, index) {
  const id = `call_${index}`
  const whole = {name: call.name, arguments: argumentsOf(call)}
  if (vendor === 'gemini') return [{id, function: whole}, ...(index === 0 ? [{extra_content: SIGNED}] : [])]
  if (vendor === 'mistral') return [{index, id: 'null', function: {...whole, arguments: call.rawInput ?? call.input}}]
  const pieces = halves(whole.arguments).map((part) => ({index, id: '', function: {name: null, arguments: part}}))
  return [{index, id, function: {name: call.name}}, ...pieces]
}

function chatEvents({text, thinking, tools = [], cutOff, finish, noUsage}, vendor) {
  const thought = (part) =>
    vendor === 'mistral' ? {content: [{type: 'thinking', thinking: [{text: part}]}]} : {reasoning_content: part}
  const deltas = [
    ...halves(thinking).map(thought),
    ...halves(text).map((content) => ({content})),
    ...tools.flatMap((call, index) => callDeltas(vendor, call, index)).map((delta) => ({tool_calls: [delta]})),
  ]
  const cached = vendor === 'deepseek' ? {prompt_cache_hit_tokens: 40} : {prompt_tokens_details: {cached_tokens: 40}}
  const finish_reason = cutOff ? 'length' : tools.length > 0 && vendor !== 'gemini' ? 'tool_calls' : 'stop'
  return [
    ...deltas.map((delta) => ({choices: [{delta}]})),
    {choices: [{delta: {}, finish_reason: finish ?? finish_reason}]},
    ...(noUsage ? [] : [{choices: [], usage: {prompt_tokens: 100, completion_tokens: 20, ...cached}}]),
  ]
}

function responsesEvents({text, thinking, tools = [], cutOff, finish}, serial, vendor) {
  const items = [
    thinking && {type: 'reasoning', id: `rs_${serial}`, summary: [{text: thinking}], encrypted_content: 'sealed'},
    text && {
      type: 'message',
      id: `msg_${serial}`,
      role: 'assistant',
      phase: 'commentary',
      content: [{type: 'output_text', text}],
    },
    ...tools.map((call, at) => ({
      type: 'function_call',
      id: `fc_${serial}_${at}`,
      call_id: `call_${serial}_${at}`,
      name: call.name,
      arguments: argumentsOf(call),
    })),
  ].filter(Boolean)
  const usage = {input_tokens: 100, output_tokens: 20, total_tokens: 120, input_tokens_details: {cached_tokens: 40}}
  const reason = finish ?? (cutOff && 'max_output_tokens')
  const status = reason ? 'incomplete' : 'completed'
  const response = {id: `resp_${serial}`, status, incomplete_details: reason ? {reason} : null, output: items, usage}
  // Azure seals its reasoning only in the last event.
  const early = (item) => (vendor === 'azure' ? {...item, encrypted_content: undefined} : item)
  return [
    ...items
      .filter(({type}) => type === 'message')
      .map((item) => ({type: 'response.output_item.added', item: {...item, content: []}})),
    ...halves(text).map((delta) => ({type: 'response.output_text.delta', delta})),
    ...items.map((item) => ({type: 'response.output_item.done', item: early(item)})),
    {type: `response.${status}`, response},
  ]
}

function ollamaEvents({text, thinking, tools = [], cutOff, finish}) {
  return [
    ...halves(thinking).map((part) => ({message: {thinking: part}})),
    ...halves(text).map((content) => ({message: {content}})),
    ...tools.map(({name, input, rawInput}) => ({
      message: {tool_calls: [{function: {name, arguments: rawInput ?? input}}]},
    })),
    {
      done: true,
      done_reason: finish ?? (cutOff ? 'length' : 'stop'),
      prompt_eval_count: 100,
      prompt_eval_cached_count: 40,
      eval_count: 20,
    },
  ]
}

function faultIn(vendor, body) {
  const {messages = [], input = []} = body
  const calls = messages.flatMap((message) => message.tool_calls ?? [])
  const ofType = (type) => input.filter((item) => item.type === type).map((item) => item.call_id)
  const asked = [...calls.map(({id}) => id), ...ofType('function_call')]
  const answered = [...messages.flatMap((message) => message.tool_call_id ?? []), ...ofType('function_call_output')]
  const assistants = messages.filter(({role}) => role === 'assistant')
  const userAfterTool = messages.some(({role}, at) => role === 'user' && messages[at - 1]?.role === 'tool')
  const faults = {
    'unpaired or repeated call ids': asked.join() !== answered.join() || new Set(asked).size < asked.length,
    'would be stored': body.input && body.store !== false,
    'would stop at 4096 tokens': vendor === 'volcengine' && !body.max_tokens,
    'would truncate': vendor === 'ollama' && (body.truncate !== false || body.shift !== false || !body.options.num_ctx),
    'arguments must be an object':
      vendor === 'ollama' && calls.some((call) => typeof call.function.arguments !== 'object'),
    'reasoning_content must be passed back':
      vendor === 'deepseek' && assistants.some((one) => !('reasoning_content' in one)),
    'bad call id': vendor === 'mistral' && asked.some((id) => !/^[a-zA-Z0-9]{9}$/.test(id)),
    'stream_options, or user after tool': vendor === 'mistral' && (body.stream_options || userAfterTool),
    'missing thought_signature':
      vendor === 'gemini' && assistants.some((one) => one.tool_calls && !one.tool_calls[0].extra_content),
    'unknown schema field':
      vendor === 'gemini' && /"(\$ref|const|oneOf|additionalProperties)":/.test(JSON.stringify(body.tools)),
  }
  return Object.keys(faults).find((name) => faults[name])
}

/** The first part of a request's path names the vendor that the server plays. */
export async function startWireServer() {
  const queue = []
  const server = http.createServer(async (request, response) => {
    const [, vendor, route] = /^\/(\w+)(.*)/.exec(request.url)
    const raw = await readText(request)
    const answer = (status, body, headers) => response.writeHead(status, headers).end(JSON.stringify(body))
    if (route === '/api/show') return answer(200, wire.shown)
    if (request.method === 'GET') return answer(...wire.listing)
    if (route === '/responses' && wire.hasOnlyChat) return answer(404, {error: 'Not found'})
    const body = JSON.parse(raw)
    const serial = wire.requests.push(body)
    wire.headers.push(request.headers)
    const fault = faultIn(vendor, body)
    const next = fault ? undefined : (queue.shift() ?? wire.otherwise)
    const reply = typeof next === 'function' ? next(body) : next
    if (!reply) return answer(400, {error: {message: fault ?? 'Script ended'}})
    if (reply.status) return answer(reply.status, reply.body ?? {error: {message: 'Scripted failure'}}, reply.headers)
    const isOllama = route === '/api/chat'
    const events =
      reply.events ??
      (isOllama ? ollamaEvents(reply) : body.input ? responsesEvents(reply, serial, vendor) : chatEvents(reply, vendor))
    const stream = Buffer.from(
      events.map((event) => (isOllama ? `${JSON.stringify(event)}\n` : `data: ${JSON.stringify(event)}\n\n`)).join(''),
    )
    response.writeHead(200)
    if (reply.reset) response.write(stream.subarray(0, reply.cutAt), () => response.destroy())
    else response.end(stream.subarray(0, reply.cutAt))
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const wire = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    headers: [],
    shown: {model_info: {'llama.context_length': 32_768}},
    listing: [200, {data: []}],
    script: (...replies) => queue.push(...replies),
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  return wire
}
