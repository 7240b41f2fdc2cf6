import type {Project} from '../config/project.js'
import type {Provider} from '../core/provider.js'
import type {ModelChoice} from './choice.js'
import {endpointOf} from './endpoint.js'
import {remoteProvider} from './remote.js'
import {fakeProvider, recorded} from './script.js'
import {hideKeys} from './secrets.js'

export {chooseModel, type ModelChoice, modelNamed} from './choice.js'
export {type Endpoint, endpointOf, keyProblem, serverOf} from './endpoint.js'
export {retirementNotice} from './models.js'
export {hideKeys, maskKey} from './secrets.js'
export {storeProvider} from './stored.js'
export {PROVIDER_KEY_VARIABLES, PROVIDER_NAMES, PROVIDERS, type ProviderRow, providerNamed} from './table.js'

/** The provider with its retry, fallback and record wrappers. SDKs load, and keys are checked, at the first request. */
export function openProvider(choice: ModelChoice, project: Project): Provider {
  const endpoint = choice.fake === undefined ? endpointOf(project, choice) : undefined
  const provider = endpoint
    ? remoteProvider(choice, endpoint, project)
    : fakeProvider(choice.fake ?? '', project.settings.number('llm.contextWindow'))
  if (choice.record === undefined) return provider
  return recorded(provider, choice.record, (text) => hideKeys(text, endpoint ?? project))
}
