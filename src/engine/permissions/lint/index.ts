import type {Project} from '../../../config/project.js'
import {rulesOfLayer} from '../rules/load.js'
import type {Rule} from '../rules/rule.js'
import {commandFault} from './commands.js'
import type {Fault} from './fault.js'
import {shadowFault} from './shadows.js'
import {spellingFault} from './spelling.js'

export interface Problem extends Fault {
  /** Both are absent when the rule cannot be read; the message then names its file and line. */
  rule?: string
  source?: string
}

/** The first thing wrong with each rule of the settings files. */
export function lintRules(project: Project): {checked: number; problems: Problem[]} {
  const problems = project.settings
    .problems()
    .filter(({kind}) => kind === 'near-miss')
    .map(({message}): Problem => ({kind: 'malformed', message}))
  const rules = project.settings.layers.flatMap((layer) =>
    rulesOfLayer(layer, project, ({message}) => problems.push({kind: 'malformed', message})),
  )
  const checked = rules.length + problems.length
  const faultOf = (rule: Rule): Fault | undefined =>
    spellingFault(rule, project.catalog.tools) ?? shadowFault(rule, rules, project) ?? commandFault(rule, project)
  for (const rule of rules) {
    const fault = faultOf(rule)
    if (fault) problems.push({...fault, rule: rule.text, source: rule.source})
  }
  return {checked, problems}
}
