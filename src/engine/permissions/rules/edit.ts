import type {JsonEdit} from '../../../config/json-file.js'
import {settingsFile} from '../../../config/layers.js'
import type {Project} from '../../../config/project.js'
import {UsageError} from '../../../core/errors.js'
import {isJsonObject, type JsonObject, valueAt} from '../../../core/json.js'
import type {Decision} from '../../../core/permissions.js'
import {statOf} from '../../../platform/files.js'
import {DECISIONS, type ListedRule, parseRule} from './rule.js'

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
  const rules = new Set(
    texts.map((text) => parseRule(text, {decision, source: scope, folder: '/'}, project.catalog.tools).text),
  )
  let added: string[] = []
  const file = await project.edit(scope, (values) => {
    if (!Array.isArray(valueAt(values, `permissions.${decision}`) ?? []) || !isJsonObject(values.permissions ?? {}))
      throw new UsageError(`permissions.${decision} in the ${scope} settings is not a list. Run "cc permissions lint".`)
    added = [...rules].filter((text) => !listIn(values, decision).includes(text))
    return added.map((value) => ({path: ['permissions', decision, -1], value}))
  })
  return {file, added}
}

/** Removes the rules that `picks` chooses, and leaves the rest of each file as it was. */
export async function removeRules(
  project: Project,
  scopes: readonly RuleScope[],
  picks: (decision: Decision, text: string) => boolean,
): Promise<ListedRule[]> {
  const removed: ListedRule[] = []
  for (const scope of scopes) {
    const source = settingsFile(scope, project.host.places, project.workspace.projectRoot)
    if (!statOf(source)) continue
    await project.edit(scope, (values) => {
      const edits: JsonEdit[] = []
      for (const decision of DECISIONS)
        for (const [index, rule] of listIn(values, decision).entries())
          if (typeof rule === 'string' && picks(decision, rule.trim())) {
            removed.push({decision, rule: rule.trim(), source})
            edits.unshift({path: ['permissions', decision, index], value: undefined})
          }
      return edits
    })
  }
  return removed
}
