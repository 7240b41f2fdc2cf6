// What the rest of the program may use of this part.
export {loadHooks, restrictionOf} from './config.js'
export {payloadOf} from './payload.js'
export {decisionOf, describeHooks, describeRuns, hookData, hooksInForce} from './report.js'
export {runHooks} from './run.js'
export {sampleEvent} from './sample.js'
export {selectHooks} from './select.js'
export {DISABLE_ALL_HOOKS} from './settings.js'
export {fromHookInput, toHookInput} from './tool-shape.js'
