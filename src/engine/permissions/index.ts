// What the rest of the program may use of this part.
export {createGate} from './gate.js'
export {lintRules} from './lint/index.js'
export {isModeName, objectionTo, parseMode, startingMode} from './modes.js'
export {allNestedLayers, describeUnheld, nestedRulesOf} from './nested.js'
export {
  describeDenials,
  describeProblem,
  describeRules,
  describeSuggestions,
  describeVerdict,
  listedRules,
} from './report.js'
export {addRules, type RuleScope, removeRules} from './rules/edit.js'
export {loadRules} from './rules/load.js'
export {DECISIONS} from './rules/rule.js'
