// What the rest of the program may use of this part.
export {agentNamesOf, findAgentType, listAgentTypes} from './agent-types.js'
export {Budget} from './budget.js'
export {MAX_NUDGES} from './stalls.js'
export type {SubAgentRecord} from './sub-agents.js'
