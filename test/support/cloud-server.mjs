// Stands in for Bedrock, Vertex AI and Foundry in front of the scripted Messages API, and for their token services.
import http from 'node:http'
import {text as readText} from 'node:stream/consumers'
import {crc32} from 'node:zlib'

/** With these, no cloud's library asks a metadata service for credentials. */
export const NO_METADATA = {
  AWS_EC2_METADATA_DISABLED: 'true',
  METADATA_SERVER_DETECTION: 'none',
  AZURE_TOKEN_CREDENTIALS: 'AzureCliCredential',
}

const uint32 = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')
const withChecksum = (...parts) => Buffer.concat([...parts, uint32(crc32(Buffer.concat(parts)))])

/** One message of AWS's binary event stream. */
function frame(fields, payload) {
  const headers = Buffer.concat(
    Object.entries(fields).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  )
  const body = Buffer.from(JSON.stringify(payload))
  return withChecksum(withChecksum(uint32(16 + headers.length + body.length), uint32(headers.length)), headers, body)
}

function eventStream(sse) {
  const frames = [...sse.matchAll(/^data: (.*)$/gm)].map(([, data]) =>
    JSON.parse(data).type === 'error'
      ? frame({':message-type': 'exception', ':exception-type': 'throttlingException'}, {message: 'Too many requests'})
      : frame({':message-type': 'event', ':event-type': 'chunk'}, {bytes: Buffer.from(data).toString('base64')}),
  )
  return Buffer.concat(frames)
}

export async function startCloudServer(model) {
  const server = http.createServer(async (request, response) => {
    const raw = await readText(request)
    const path = decodeURIComponent(request.url)
    if (path === '/token') {
      const token = {access_token: `google-token-${++cloud.tokens}`, token_type: 'Bearer', expires_in: 3600}
      return response.writeHead(200, {'content-type': 'application/json'}).end(JSON.stringify(token))
    }
    const {anthropic_version: version, ...body} = JSON.parse(raw)
    cloud.requests.push({path, version, headers: request.headers})
    const [, inPath] = /\/models?\/(.+?)(\/invoke-with-response-stream|:streamRawPredict)$/.exec(path) ?? []
    const forwarded = JSON.stringify({model: inPath, stream: true, ...body})
    const reply = await fetch(`${model.url}/v1/messages`, {method: 'POST', body: forwarded})
    const text = await reply.text()
    if (reply.ok && path.endsWith('response-stream'))
      return response.writeHead(200, {'content-type': 'application/vnd.amazon.eventstream'}).end(eventStream(text))
    response.writeHead(reply.status, {'content-type': reply.headers.get('content-type')}).end(text)
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  const cloud = {
    url: `http://127.0.0.1:${server.address().port}`,
    requests: [],
    tokens: 0,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  return cloud
}
