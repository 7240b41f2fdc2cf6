import fs from 'node:fs'
import path from 'node:path'
import type {Layer} from '../../config/layers.js'
import type {Project} from '../../config/project.js'
import {Settings, settingError} from '../../config/settings.js'
import type {RunOptions} from '../../core/run-options.js'
import type {SettingDefinition} from '../../core/setting.js'
import {isInside, outermost, resolveTyped} from '../../platform/paths.js'
import {isBulkFolder, realDisk, walkTree} from '../permissions/disk.js'
import {allNestedLayers} from '../permissions/nested.js'
import {credentialPaths, PROTECTED_NAMES, protectedPaths} from '../permissions/protected-paths.js'
import {gitPower, repositoryOf} from './git-paths.js'
import type {Confinement} from './protocol.js'
import {pathsDeniedByRules} from './rule-paths.js'
import {ALLOW_LOCAL_BINDING, ALLOW_WRITE, ALLOWED_DOMAINS, DENIED_DOMAINS, DENY_READ, DENY_WRITE} from './settings.js'

function pathsSetting(
  {settings, workspace, host}: Project,
  setting: SettingDefinition<string[]>,
  nested: Layer[] = [],
): string[] {
  return new Settings([...settings.layers, ...nested], settings.definitions)
    .all(setting)
    .flatMap(({value: paths, layer}) =>
      paths.map((written) => {
        const typed = written.replace(/\/\*\*$/, '')
        if (/[*?]/.test(typed))
          throw settingError(
            layer,
            setting,
            `"${setting.key}" takes paths, not globs. Use a Read or Edit rule for ${written}.`,
          )
        return resolveTyped(typed, layer.folder ?? workspace.projectRoot, host.places.home)
      }),
    )
}

/** The protected files and folders of the projects and repositories under a root. */
function protectedPathsUnder(root: string): string[] {
  const found: string[] = []
  walkTree(realDisk, root, (file, {name, kind}) => {
    if (PROTECTED_NAMES.includes(name)) found.push(file)
    return kind === 'folder' && !PROTECTED_NAMES.includes(name) && !isBulkFolder(name)
  })
  return found
}

/** What a command may touch, as the settings and the disk stand now. */
export function confinementOf(project: Project, options: RunOptions, temporary: string): Confinement {
  const {roots, gitRoot} = project.workspace
  // One inside another is dropped unresolved, since a command could have made it a link to anywhere.
  const writable = outermost([...roots, temporary, ...pathsSetting(project, ALLOW_WRITE)]).map(realDisk.realPath)
  const own = gitRoot === undefined ? undefined : repositoryOf(path.join(gitRoot, '.git'))
  const power = [
    ...new Set([...protectedPaths(project, options), ...roots.flatMap(protectedPathsUnder)].map(realDisk.realPath)),
  ]
  const isRepository = (file: string): boolean => path.basename(file) === '.git' && fs.existsSync(`${file}/HEAD`)
  const repositories = [...new Set([...power.filter(isRepository), ...(own ? [own] : [])])]
  const git = repositories.map(gitPower)
  const allowWrite = own ? [...writable, own] : writable
  const nested = allNestedLayers(project, (error) => {
    throw error
  })
  const ruled = pathsDeniedByRules(project, options, nested)
  return {
    allowWrite,
    denyWrite: [
      ...power.filter((file) => !repositories.includes(file)),
      ...git.flatMap(({denyWrite}) => denyWrite),
      ...pathsSetting(project, DENY_WRITE, nested).map(realDisk.realPath),
      ...ruled.edit,
    ],
    denyRead: [...credentialPaths(project), ...pathsSetting(project, DENY_READ, nested), ...ruled.read].map(
      realDisk.realPath,
    ),
    keepAbsent: git.flatMap(({keepAbsent}) => keepAbsent).filter((file) => allowWrite.some((at) => isInside(at, file))),
    allowedDomains: project.settings.get(ALLOWED_DOMAINS),
    deniedDomains: project.settings.get(DENIED_DOMAINS),
    allowLocalBinding: project.settings.get(ALLOW_LOCAL_BINDING),
  }
}
