import type {Project} from '../../config/project.js'
import {type Provider, ProviderError} from '../../core/provider.js'
import {Headers} from '../../platform/headers.js'
import {checkModel} from './allowed-models.js'
import {attempts, type Stream} from './attempt.js'
import type {ModelChoice} from './choice.js'
import {type Endpoint, extraHeaders, keyProblem} from './endpoint.js'
import type {Wire} from './exchange.js'
import type {KeyHelper} from './key-helper.js'
import {knownContextWindow} from './models.js'
import {withRecovery} from './recovery.js'
import {servesClaude} from './table.js'
import {claudeThinkingOf, maxRetriesOf, silencesOf} from './tuning.js'
import {unsentOptions} from './wires/effort.js'

const WIRES: Record<Endpoint['row']['wire'], (endpoint: Endpoint) => Promise<Wire>> = {
  anthropic: async (endpoint) => (await import('./wires/anthropic.js')).anthropicWire(endpoint),
  responses: async (endpoint) => (await import('./wires/openai.js')).openaiWire(endpoint),
  chat: async (endpoint) => (await import('./wires/chat.js')).chatWire(endpoint),
  ollama: async (endpoint) => (await import('./wires/ollama.js')).ollamaWire(endpoint),
}

function withHeaders(format: Wire, endpoint: Endpoint): Wire {
  return {
    ...format,
    stream(request, exchange) {
      const {transport} = exchange
      exchange.transport = (url, options) => {
        const own = Object.fromEntries(new Headers(options?.headers))
        return transport(url, {...options, headers: {...own, ...extraHeaders(endpoint)}})
      }
      return format.stream(request, exchange)
    },
  }
}

function withKeyHelper(stream: Stream, endpoint: Endpoint, project: Project, onKey: (key: string) => void): Stream {
  const {helper} = endpoint
  if (!helper) return stream
  let keys: Promise<KeyHelper> | undefined
  return async function* (request) {
    keys ??= import('./key-helper.js').then(({KeyHelper}) => new KeyHelper(helper, endpoint, project, onKey))
    yield* (await keys).attempt(stream, request)
  }
}

async function wireFor(endpoint: Endpoint, project: Project): Promise<Wire> {
  const {wire, plugin} = endpoint.row
  const format = plugin?.ownFormat ? undefined : withHeaders(await WIRES[wire](endpoint), endpoint)
  if (format && !plugin) return format
  return (await import('./wires/plugin.js')).pluginWire(endpoint, project, format)
}

/** A provider on the network: its wire, inside the wrappers that keep a run going. */
export function remoteProvider(
  choice: ModelChoice,
  endpoint: Endpoint,
  project: Project,
  onKey = (_key: string): void => {},
): Provider {
  const {row} = endpoint
  let loading: Promise<Wire> | undefined
  const loaded = (): Promise<Wire> => {
    loading ??= wireFor(endpoint, project)
    return loading
  }
  const said = new Set<string>()
  const wire: Wire = {
    async *stream(request, exchange) {
      const format = await loaded()
      for (const text of unsentOptions(request, format.offer?.(request.model))) {
        if (!said.has(text)) yield {type: 'notice', text}
        said.add(text)
      }
      yield* format.stream(request, exchange)
    },
  }
  const attempt = withKeyHelper(attempts(wire, endpoint, silencesOf(project, endpoint)), endpoint, project, onKey)
  const stream = withRecovery(attempt, choice.fallbackModels, maxRetriesOf(project))
  const usualThinking = servesClaude(row) ? claudeThinkingOf(project) : {}
  return {
    name: row.name,
    // A failure to load is reported by the request.
    prepare: () => void (loading ?? setImmediate(() => loaded().catch(() => {}))),
    async *stream(request) {
      // Whatever chose the model, and however, nothing is sent for one that the policy leaves out.
      checkModel(choice.allowed, request.model)
      const problem = keyProblem(endpoint)
      if (problem) throw new ProviderError('auth', problem)
      yield* stream(Object.values(request.thinking).some(Boolean) ? request : {...request, thinking: usualThinking})
    },
    async contextWindow(model) {
      const asked = row.wire === 'ollama' ? await (await loaded()).contextWindow?.(model) : undefined
      return asked ?? endpoint.contextWindow ?? knownContextWindow(row, model)
    },
  }
}
