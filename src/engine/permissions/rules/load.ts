import path from 'node:path'
import type {Layer} from '../../../config/layers.js'
import type {Project} from '../../../config/project.js'
import {type Settings, settingError, valueIn} from '../../../config/settings.js'
import {messageOf, UsageError} from '../../../core/errors.js'
import type {Decision} from '../../../core/permissions.js'
import type {PermissionOptions} from '../../../core/run-options.js'
import {splitToolList} from '../../../core/tool-names.js'
import {misspeltTool} from '../../../core/tool-slip.js'
import {MANAGED_RULES_ONLY, RULES} from '../settings.js'
import {DECISIONS, parseRule, type Rule} from './rule.js'

/** Told of a rule that cannot be read. `decision` is undefined when a whole list is at fault. */
export type OnMalformed = (error: UsageError, decision?: Decision) => void

export function allowsManagedRulesOnly(settings: Settings): boolean {
  return settings.all(MANAGED_RULES_ONLY).some(({value}) => value)
}

function folderOf({scope, file, folder}: Layer, {workspace}: Project): string {
  if (folder) return folder
  if (scope === 'user' || (scope === 'flag' && path.isAbsolute(file))) return path.dirname(file)
  return workspace.projectRoot
}

export function rulesOfLayer(layer: Layer, project: Project, onMalformed: OnMalformed): Rule[] {
  const folder = folderOf(layer, project)
  return DECISIONS.flatMap((decision) => {
    const list = valueIn(layer, RULES[decision]) || []
    const at = RULES[decision].key.split('.')
    if (!Array.isArray(list)) {
      onMalformed(settingError(layer, at, `"${decision}" must be a list of rules, such as ["Bash(make:*)"].`))
      return []
    }
    return list.flatMap((text: unknown, index) => {
      try {
        if (typeof text !== 'string') throw new UsageError(`Each ${decision} rule must be text in quotes.`)
        return [
          parseRule(
            text,
            {decision, source: layer.file, folder, inherited: layer.folder !== undefined},
            project.catalog.tools,
          ),
        ]
      } catch (error) {
        onMalformed(settingError(layer, [...at, index], messageOf(error)), decision)
        return []
      }
    })
  })
}

export function rulesOfFlag(flag: string, values: readonly string[], decision: Decision, project: Project): Rule[] {
  const origin = {decision, source: flag, folder: project.workspace.projectRoot}
  try {
    return values.flatMap(splitToolList).map((text) => parseRule(text, origin, project.catalog.tools))
  } catch (error) {
    throw new UsageError(`${flag}: ${messageOf(error)}`)
  }
}

/** Every rule in force, highest source first. A restriction that cannot be read stops the run; a grant is skipped. */
export function loadRules(project: Project, options: PermissionOptions, warn: (text: string) => void): Rule[] {
  const {settings} = project
  settings.refuseNearMisses()
  const onMalformed: OnMalformed = (error, decision) => {
    if (decision !== 'allow') throw error
    warn(`${error.message} It is ignored.`)
  }
  const warnOfSlip = ({decision, text, source}: Rule): void => {
    const slip = decision !== 'allow' && misspeltTool(text, project.catalog.tools)
    if (slip) warn(`${source}: ${slip}`)
  }
  const rulesOf = (managed: boolean): Rule[] =>
    settings.layers
      .filter(({scope}) => (scope === 'managed') === managed)
      .flatMap((layer) => rulesOfLayer(layer, project, onMalformed))
  const [ofPolicy, ofFiles] = [rulesOf(true), rulesOf(false)]
  for (const rule of [...ofPolicy, ...ofFiles]) warnOfSlip(rule)
  const others = [
    ...rulesOfFlag('--disallowed-tools', options.disallowedTools ?? [], 'deny', project),
    // A bare name there only offers the tool.
    ...rulesOfFlag('--allowed-tools', options.allowedTools ?? [], 'allow', project).filter(({text}) =>
      text.includes('('),
    ),
    ...rulesOfFlag('allowedTools', options.approvedTools ?? [], 'allow', project),
    ...ofFiles,
  ]
  const managedOnly = allowsManagedRulesOnly(settings)
  return [...ofPolicy, ...others.filter(({decision}) => !managedOnly || decision !== 'allow')]
}
