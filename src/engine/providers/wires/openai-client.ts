import {OpenAI} from 'openai/client'
import type {Endpoint} from '../endpoint.js'
import type {Exchange} from '../exchange.js'
import {JSON_CONTENT} from './body.js'

/** The SDK adds these to every request, and they are meant for OpenAI alone. */
function withoutCustomHeaders(): Record<string, null> {
  const names = process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? []
  return Object.fromEntries(names.map((name) => [name.trim(), null]))
}

/** Posts a request in one of OpenAI's formats, to OpenAI or to another vendor, and gives its events. */
export function postStreamed<Event>(
  {row, baseUrl, key, env}: Endpoint,
  exchange: Exchange,
  path: string,
  body: Buffer,
): Promise<AsyncIterable<Event>> {
  const isOpenAi = row.name === 'openai'
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: key?.value ?? 'none',
    adminAPIKey: null,
    organization: (isOpenAi && env.OPENAI_ORG_ID) || null,
    project: (isOpenAi && env.OPENAI_PROJECT_ID) || null,
    fetch: exchange.fetch,
    maxRetries: 0,
    logLevel: 'off',
  })
  const authorization = key ? `Bearer ${key.value}` : null
  const own = isOpenAi && key ? {} : {...(isOpenAi ? {} : withoutCustomHeaders()), authorization}
  return client.post<AsyncIterable<Event>>(path, {body, headers: {...own, ...JSON_CONTENT}, stream: true})
}
