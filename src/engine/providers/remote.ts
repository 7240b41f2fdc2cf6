import type {Project} from '../../config/project.js'
import {type Provider, ProviderError} from '../../core/provider.js'
import {attempts} from './attempt.js'
import type {ModelChoice} from './choice.js'
import {type Endpoint, keyProblem} from './endpoint.js'
import type {Wire} from './exchange.js'
import {knownContextWindow} from './models.js'
import {withRecovery} from './recovery.js'
import {claudeThinkingOf, maxRetriesOf, silencesOf} from './tuning.js'
import {unsentOptions} from './wires/effort.js'

const WIRES: Record<Endpoint['row']['wire'], (endpoint: Endpoint) => Promise<Wire>> = {
  anthropic: async (endpoint) => (await import('./wires/anthropic.js')).anthropicWire(endpoint),
  responses: async (endpoint) => (await import('./wires/openai.js')).openaiWire(endpoint),
  chat: async (endpoint) => (await import('./wires/chat.js')).chatWire(endpoint),
  ollama: async (endpoint) => (await import('./wires/ollama.js')).ollamaWire(endpoint),
}

async function wireFor(endpoint: Endpoint, project: Project): Promise<Wire> {
  const {wire, plugin} = endpoint.row
  if (!plugin) return WIRES[wire](endpoint)
  const format = plugin.ownFormat ? undefined : await WIRES[wire](endpoint)
  return (await import('./wires/plugin.js')).pluginWire(endpoint, project, format)
}

/** A provider on the network: its wire, inside the wrappers that keep a run going. */
export function remoteProvider(choice: ModelChoice, endpoint: Endpoint, project: Project): Provider {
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
  const attempt = attempts(wire, endpoint, silencesOf(project, endpoint))
  const stream = withRecovery(attempt, choice.fallbackModels, maxRetriesOf(project))
  const usualThinking = row.name === 'anthropic' ? claudeThinkingOf(project) : {}
  return {
    name: row.name,
    async *stream(request) {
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
