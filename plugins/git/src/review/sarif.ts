import type {Finding} from './findings.js'
import type {LeftOut} from './parts.js'

const LEVELS = {low: 'note', medium: 'warning', high: 'error'}
const RULE = 'cc-review'

/** SARIF reads square brackets in a message as a link. */
const message = (text: string): {text: string} => ({text: text.replace(/[\\[\]]/g, '\\$&') || 'No description.'})

/** A SARIF 2.1.0 log. A review that left something out is marked as not successful. */
export function sarifOf(findings: readonly Finding[], leftOut: readonly LeftOut[]): object {
  const results = findings.map(({path, line, severity, title, body}) => ({
    ruleId: RULE,
    level: LEVELS[severity],
    message: message([title, body].filter(Boolean).join('\n\n')),
    locations: [
      {
        physicalLocation: {
          artifactLocation: {uri: path.split('/').map(encodeURIComponent).join('/')},
          region: {startLine: line},
        },
      },
    ],
  }))
  const notes = leftOut.map(({path, reason}) => ({
    level: 'error',
    message: message(`${path} was not reviewed: ${reason}.`),
  }))
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {driver: {name: 'cc', rules: [{id: RULE, shortDescription: {text: "A finding of a model's review"}}]}},
        invocations: [{executionSuccessful: leftOut.length === 0, toolExecutionNotifications: notes}],
        results,
      },
    ],
  }
}
