// What the rest of the program may use of this part.
export {isAllowed} from './allowed-models.js'
export {claudeTraits} from './models.js'
export {
  chooseModel,
  type Endpoint,
  endpointOf,
  keyProblem,
  type ModelChoice,
  maskKey,
  modelNamed,
  openProvider,
  PROVIDER_NAMES,
  PROVIDERS,
  providerNamed,
  retirementNotice,
  serverOf,
  storeProvider,
} from './open.js'
export {checkProvider, pinnedProvider, pinnedUrl} from './pins.js'
export {listModels} from './probe.js'
export {maskSetting} from './secrets.js'
export {Models} from './selection.js'
export {PER_PROVIDER, PROVIDER, PROVIDER_SETTINGS} from './settings.js'
export {findOwnerless, PROVIDER_KEYS, switchProvider} from './stored.js'
export {findProvider, keyVariablesOf, providersOf} from './table.js'
