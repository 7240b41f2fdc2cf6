import type {NestedLayer} from '../../config/nested.js'
import type {Project} from '../../config/project.js'
import type {PermissionOptions} from '../../core/run-options.js'
import {isInside} from '../../platform/paths.js'
import {isBulkFolder, realDisk, walkTree} from '../permissions/disk.js'
import {nestedRulesOf} from '../permissions/nested.js'
import {anchorsOf} from '../permissions/policy.js'
import {loadRules} from '../permissions/rules/load.js'
import {PathPattern} from '../permissions/rules/path-pattern.js'
import type {Rule} from '../permissions/rules/rule.js'

function pathsMatching(patterns: PathPattern[], starts: string[]): string[] {
  if (patterns.length === 0) return []
  const bases = patterns.flatMap((pattern) => pattern.bases)
  const found = new Set<string>()
  const visit = (file: string, name: string, isFolder: boolean): boolean => {
    const normal = file.normalize()
    const lower = normal.toLowerCase()
    if (patterns.some((pattern) => pattern.matches(normal, lower))) found.add(file)
    else if (isFolder && file !== '/proc' && file !== '/sys')
      return bases.some((base) => isInside(lower, base) || (isInside(base, lower) && !isBulkFolder(name)))
    return false
  }
  // Each start has a walk, and so a limit on entries, of its own.
  for (const start of starts)
    if (visit(start, '', true))
      walkTree(realDisk, start, (file, {name, kind}) => !starts.includes(file) && visit(file, name, kind === 'folder'))
  return [...found].map(realDisk.realPath)
}

/** What exists now under the `Read` and `Edit` deny rules. The sandbox lets any code run, so it must hold them itself. */
export function pathsDeniedByRules(
  project: Project,
  options: PermissionOptions,
  nested: readonly NestedLayer[],
): {read: string[]; edit: string[]} {
  const anchors = anchorsOf(project)
  const own = loadRules(project, options, () => {})
  const starts = [...new Set([...project.workspace.roots, anchors.home, '/'])]
  const matching = (wanted: string): string[] => {
    const denying = (rules: Rule[]): Rule[] =>
      rules.filter(({decision, wide, family}) => decision === 'deny' && wide && family === wanted)
    const patternsOf = (rules: Rule[]): PathPattern[] =>
      rules.filter(({pattern}) => pattern).map((rule) => new PathPattern(rule, anchors))
    return [
      ...pathsMatching(patternsOf(denying(own)), starts),
      ...nested.flatMap((layer) => {
        const rules = denying(nestedRulesOf([layer], project))
        return rules.every(({pattern}) => pattern) ? pathsMatching(patternsOf(rules), [layer.folder]) : [layer.folder]
      }),
    ]
  }
  return {read: matching('read'), edit: matching('edit')}
}
