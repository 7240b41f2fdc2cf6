// A strict scripted Messages API on loopback.
//
// A reply is `{text, thinking, tools: [{name, input, rawInput}], stop, stopDetails, usage}`, or a fault:
//   {status, error: {type, message}, headers}   an HTTP error
//   {streamError: 'overloaded_error'}           an error event after the content
//   {cutAt: bytes, reset}                       the stream ends early, cleanly or with a reset
//   {stallAt: bytes}                            the stream stops and stays open
// A function in a reply's place is called with the request's body, and may be async.
import http from 'node:http'
import {text as readText} from 'node:stream/consumers'
import {blocksOf, faultIn, signatureFor} from './anthropic-rules.mjs'

const halves = (text) => {
  const characters = [...text]
  const middle = Math.ceil(characters.length / 2)
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')].filter(Boolean)
}

function contentOf(reply, body, serial) {
  const blocks = []
  if (reply.thinking !== undefined)
    blocks.push([
      {type: 'thinking', thinking: '', signature: ''},
      [
        ...halves(reply.thinking).map((thinking) => ({type: 'thinking_delta', thinking})),
        {type: 'signature_delta', signature: signatureFor(body)},
      ],
    ])
  if (reply.text)
    blocks.push([{type: 'text', text: ''}, halves(reply.text).map((text) => ({type: 'text_delta', text}))])
  for (const [index, {name, input = {}, rawInput}] of (reply.tools ?? []).entries())
    blocks.push([
      {type: 'tool_use', id: `toolu_${serial}_${index}`, name, input: {}},
      halves(rawInput ?? JSON.stringify(input)).map((part) => ({type: 'input_json_delta', partial_json: part})),
    ])
  return blocks.flatMap(([block, deltas], index) => [
    {type: 'content_block_start', index, content_block: block},
    ...deltas.map((delta) => ({type: 'content_block_delta', index, delta})),
    {type: 'content_block_stop', index},
  ])
}

function streamOf(reply, body, serial) {
  const usage = {input_tokens: 100, output_tokens: 20, ...reply.usage}
  const message = {id: `msg_${serial}`, type: 'message', role: 'assistant', model: body.model, content: []}
  const stop = reply.stop ?? (reply.tools?.length ? 'tool_use' : 'end_turn')
  const ending = reply.streamError
    ? [{type: 'error', error: {type: reply.streamError, message: 'Scripted failure'}}]
    : [
        {
          type: 'message_delta',
          delta: {stop_reason: stop, stop_details: reply.stopDetails},
          usage: {output_tokens: usage.output_tokens},
        },
        {type: 'message_stop'},
      ]
  const events = [
    {type: 'message_start', message: {...message, usage: {...usage, output_tokens: 1}}},
    ...contentOf(reply, body, serial),
    ...ending,
  ]
  return Buffer.from(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
}

function refuse(response, {status, error = {type: 'api_error', message: 'Scripted failure'}, headers}) {
  response.writeHead(status, {'content-type': 'application/json', ...headers})
  response.end(JSON.stringify({type: 'error', error}))
}

export async function startAnthropicServer({strict = true} = {}) {
  const queue = []
  const server = http.createServer(async (request, response) => {
    const raw = await readText(request).catch(() => '')
    if (request.method !== 'POST' || !/^\/v1\/messages(\?|$)/.test(request.url) || raw === '')
      return refuse(response, {status: 404, error: {type: 'not_found_error', message: 'Not found'}})
    const body = JSON.parse(raw)
    const serial = model.requests.push(body)
    model.received.push({headers: request.headers, bytes: Buffer.byteLength(raw), time: performance.now()})
    const fault = strict ? faultIn(body, raw) : undefined
    if (fault) model.refusals.push(fault)
    const next = fault ? undefined : (queue.shift() ?? model.otherwise)
    const reply = typeof next === 'function' ? await next(body) : next
    if (!reply)
      return refuse(response, {status: 400, error: {type: 'invalid_request_error', message: fault ?? 'Script ended'}})
    if (reply.status) return refuse(response, reply)
    const stream = streamOf(reply, body, `${server.address().port}_${serial}`)
    response.writeHead(200, {'content-type': 'text/event-stream'})
    if (reply.stallAt !== undefined) response.write(stream.subarray(0, reply.stallAt))
    else if (reply.reset) response.write(stream.subarray(0, reply.cutAt), () => response.destroy())
    else response.end(stream.subarray(0, reply.cutAt))
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const url = `http://127.0.0.1:${server.address().port}`

  const model = {
    url,
    env: {ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'sk-ant-test-key-0123456789'},
    /** Each request's body. */
    requests: [],
    /** Each request's `{headers, bytes, time}`. */
    received: [],
    refusals: [],
    /** The reply, or function, for when the script has run out. */
    otherwise: undefined,
    script: (...replies) => queue.push(...replies),
    /** All the text in a request's messages, tool results included; by default the last request. */
    textOf: (index = -1) => model.requests.at(index).messages.flatMap(blocksOf).map(textIn).join('\n'),
    /** The tool results in a request, as `{text, isError}`. */
    resultsOf: (index = -1) =>
      model.requests
        .at(index)
        .messages.flatMap(blocksOf)
        .filter((block) => block.type === 'tool_result')
        .map((block) => ({text: textIn(block), isError: block.is_error === true})),
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  return model
}

function textIn(block) {
  return block.type === 'tool_result'
    ? blocksOf({content: block.content ?? ''})
        .map(textIn)
        .join('\n')
    : (block.text ?? '')
}
