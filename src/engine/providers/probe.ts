import {tryParseJson, valueAt} from '../../core/json.js'
import {ProviderError} from '../../core/provider.js'
import {readBody} from '../../platform/http.js'
import {anthropicHeaders, type Endpoint, extraHeaders, keyProblem, serverOf} from './endpoint.js'
import {Exchange} from './exchange.js'
import {Failure} from './failures.js'

export const PROBE_TIMEOUT_MS = 5000
const MAX_LIST_BYTES = 16 * 1024 * 1024
const PATHS = {anthropic: '/v1/models?limit=1000', responses: '/models', chat: '/models', ollama: '/api/tags'}

function namesIn(body: unknown): string[] | undefined {
  const list = valueAt(body, 'data') ?? valueAt(body, 'models')
  if (!Array.isArray(list)) return undefined
  return list.map((model) => String(valueAt(model, 'id') ?? valueAt(model, 'name')).replace(/^models\/|:latest$/g, ''))
}

/**
 * Asks the server for its models, which costs nothing and tries the key.
 * Undefined if it answers but keeps no list; throws if it cannot be reached or refuses the key.
 */
export async function listModels(endpoint: Endpoint): Promise<string[] | undefined> {
  const {row, key, baseUrl} = endpoint
  const problem = keyProblem(endpoint)
  if (problem) throw new ProviderError('auth', problem)
  const headers = {
    authorization: key && `Bearer ${key.value}`,
    ...(row.wire === 'anthropic' && {'anthropic-version': '2023-06-01', ...anthropicHeaders(endpoint)}),
    ...extraHeaders(endpoint),
  }
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS)
  try {
    const {chunks} = await new Exchange(endpoint, row.defaultModel, signal).send(baseUrl + PATHS[row.wire], {headers})
    return namesIn(tryParseJson(String(await readBody(chunks, MAX_LIST_BYTES))))
  } catch (error) {
    if (signal.aborted)
      throw new Failure(
        'transient',
        `${serverOf(endpoint)} did not answer in ${PROBE_TIMEOUT_MS / 1000} s.`,
        'Check the network and the URL.',
      )
    if (error instanceof Failure && [404, 405, 501].includes(error.details.status ?? 0)) return undefined
    throw error
  }
}
