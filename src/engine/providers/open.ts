import type {Project} from '../../config/project.js'
import type {Provider} from '../../core/provider.js'
import type {ModelChoice} from './choice.js'
import {endpointOf} from './endpoint.js'
import {remoteProvider} from './remote.js'
import {fakeProvider, recorded} from './script.js'
import {hideKeys, keysOf, SHORTEST_REAL_KEY} from './secrets.js'
import {PER_PROVIDER} from './settings.js'

/** The keys to mask in a conversation with this model, where a file or a prompt may have quoted one. */
export function keysFor(choice: ModelChoice, project: Project): string[] {
  return keysOf(choice.fake === undefined ? endpointOf(project, choice) : project, SHORTEST_REAL_KEY)
}

/**
 * The provider with its retry, fallback and record wrappers. SDKs load, and keys are checked, at the first request.
 * `onKey` is told of each key that a helper gives, so that it can be masked.
 */
export function openProvider(choice: ModelChoice, project: Project, onKey?: (key: string) => void): Provider {
  const endpoint = choice.fake === undefined ? endpointOf(project, choice) : undefined
  const provider = endpoint
    ? remoteProvider(choice, endpoint, project, onKey)
    : fakeProvider(choice.fake ?? '', project.settings.get(PER_PROVIDER.contextWindow))
  if (choice.record === undefined) return provider
  return recorded(provider, choice.record, (text) => hideKeys(text, endpoint ?? project))
}
