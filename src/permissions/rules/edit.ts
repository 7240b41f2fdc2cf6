import type {JsonEdit} from '../../config/json-file.js'
import type {Project} from '../../config/project.js'
import {type JsonObject, valueAt} from '../../core/json.js'
import type {Decision} from '../../core/permissions.js'
import {DECISIONS, parseRule} from './rule.js'

export type RuleScope = 'local' | 'project' | 'user'

function listIn(values: JsonObject, decision: Decision): unknown[] {
  const list = valueAt(values, `permissions.${decision}`)
  return Array.isArray(list) ? list : []
}

/** Appends the rules that the file lacks, and leaves the rest of it as it was. */
export async function addRules(
  project: Project,
  scope: RuleScope,
  decision: Decision,
  texts: readonly string[],
): Promise<{file: string; added: string[]}> {
  const rules = new Set(texts.map((text) => parseRule(text, {decision, source: scope, folder: '/'}).text))
  let added: string[] = []
  const file = await project.edit(scope, (values) => {
    added = [...rules].filter((text) => !listIn(values, decision).includes(text))
    return added.map((value) => ({path: ['permissions', decision, -1], value}))
  })
  return {file, added}
}

/** Removes the rules that `picks` chooses from one file. */
export async function removeRules(
  project: Project,
  scope: RuleScope,
  picks: (decision: Decision, text: string) => boolean,
): Promise<{file: string; removed: {decision: Decision; rule: string}[]}> {
  const removed: {decision: Decision; rule: string}[] = []
  const file = await project.edit(scope, (values) => {
    const edits: JsonEdit[] = []
    for (const decision of DECISIONS)
      for (const [index, rule] of listIn(values, decision).entries())
        if (typeof rule === 'string' && picks(decision, rule.trim())) {
          removed.push({decision, rule})
          edits.unshift({path: ['permissions', decision, index], value: undefined})
        }
    return edits
  })
  return {file, removed}
}
