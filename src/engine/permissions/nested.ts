import path from 'node:path'
import {SET_UP_FOLDERS} from '../../config/layers.js'
import {type NestedLayer, NestedSettings} from '../../config/nested.js'
import type {Project} from '../../config/project.js'
import {writtenIn} from '../../config/settings.js'
import {messageOf} from '../../core/errors.js'
import type {SettingDefinition} from '../../core/setting.js'
import {HOOKS} from '../hooks/settings.js'
import {DENY_READ, DENY_WRITE} from '../sandbox/settings.js'
import {isBulkFolder, realDisk, walkTree} from './disk.js'
import {rulesOfLayer} from './rules/load.js'
import type {Anchors} from './rules/path-pattern.js'
import type {Rule} from './rules/rule.js'
import {type RuleSet, ruleSetOf} from './rules/rule-set.js'
import {RULES} from './settings.js'

/** The restrictions that can hold for some files alone. The others restrict a whole run. */
const BY_FOLDER: readonly SettingDefinition[] = [RULES.deny, RULES.ask, HOOKS, DENY_READ, DENY_WRITE]

/** Throws a UsageError for a rule that cannot be read. */
export function nestedRulesOf(layers: readonly NestedLayer[], project: Project): Rule[] {
  return layers.flatMap((layer) =>
    rulesOfLayer(layer, project, (error) => {
      throw error
    }),
  )
}

export function describeUnheld({file, folder, values}: NestedLayer, {settings}: Project): string | undefined {
  const keys = settings.definitions
    .filter((definition) => definition.restricts && !BY_FOLDER.includes(definition))
    .map((definition) => writtenIn(values, definition))
    .flatMap((written) => (written?.value ? [written.key] : []))
  if (keys.length === 0) return undefined
  return `${file} sets ${keys.join(', ')}, which only a run that starts in ${folder} follows. Its rules hold here too.`
}

/** Walks the working folders, so it is for reports and the sandbox, never for start-up. */
export function allNestedLayers(project: Project, onUnreadable: (error: unknown) => void): NestedLayer[] {
  const settings = new NestedSettings(project)
  const layers = new Set<NestedLayer>()
  const add = (folder: string): void => {
    try {
      const found = settings.at(folder)
      nestedRulesOf(found, project)
      for (const layer of found) layers.add(layer)
    } catch (error) {
      onUnreadable(error)
    }
  }
  for (const root of project.workspace.roots) {
    add(root)
    walkTree(realDisk, root, (file, {name, kind}) => {
      const isSetUp = SET_UP_FOLDERS.includes(name)
      if (isSetUp && path.dirname(file) !== root) add(path.dirname(file))
      return kind === 'folder' && !isSetUp && !isBulkFolder(name)
    })
  }
  return [...layers]
}

/** The deny and ask rules of other repositories, by the folder that they hold in. */
export class NestedRules {
  private readonly settings: NestedSettings
  private readonly compiled = new Map<readonly NestedLayer[], RuleSet>()

  constructor(
    private readonly project: Project,
    private readonly anchors: Anchors,
    private readonly warn: (text: string) => void,
  ) {
    this.settings = new NestedSettings(project)
  }

  /** Text says why they cannot be read. */
  at(folder: string): RuleSet | string | undefined {
    try {
      const layers = this.settings.at(folder)
      if (layers.length === 0) return undefined
      if (!this.compiled.has(layers)) {
        for (const note of layers.flatMap((layer) => describeUnheld(layer, this.project) ?? [])) this.warn(note)
        this.compiled.set(layers, ruleSetOf(nestedRulesOf(layers, this.project), this.anchors))
      }
      return this.compiled.get(layers)
    } catch (error) {
      return messageOf(error)
    }
  }
}
