import path from 'node:path'
import type {Project} from '../../config/project.js'
import {listFolder, statOf} from '../../platform/files.js'
import {ancestorsOf, isInside} from '../../platform/paths.js'

const MAX_RULE_DEPTH = 5

/** Of these, the first that a folder has is loaded. */
export const INSTRUCTION_NAMES = ['cc.md', 'CLAUDE.md', 'AGENTS.md']
const LOCAL_NAMES = ['cc.local.md', 'CLAUDE.local.md']

export interface Location {
  file: string
  scope: 'user' | 'project' | 'local' | 'rules'
}

function namesIn(folder: string): string[] {
  try {
    return listFolder(folder).map(({name}) => name)
  } catch {
    // A folder above the working directory may be closed to listing.
    return []
  }
}

/** The first of `wanted` that the folder has, in any letter case. */
export function firstIn(folder: string, wanted: readonly string[], names = namesIn(folder)): string | undefined {
  const found = wanted.flatMap((name) =>
    names.includes(name) ? [name] : names.filter((other) => other.toLowerCase() === name.toLowerCase()),
  )
  return found[0] && path.join(folder, found[0])
}

function rulesUnder(folder: string, depth = 0): string[] {
  return namesIn(folder)
    .sort()
    .flatMap((name) => {
      const file = path.join(folder, name)
      if (/\.md$/i.test(name)) return [file]
      return depth < MAX_RULE_DEPTH ? rulesUnder(file, depth + 1) : []
    })
}

const as = (scope: Location['scope'], ...files: (string | undefined)[]): Location[] =>
  files.flatMap((file) => (file ? [{file, scope}] : []))

/** One folder's own memory files. */
export function locationsIn(folder: string, home: string): Location[] {
  const names = namesIn(folder)
  // In the home folder, `.claude/` is the user's own.
  const claude = folder !== home && names.includes('.claude') ? path.join(folder, '.claude') : undefined
  const legacy = firstIn(folder, ['.chainlesschain'], names)
  return [
    ...as('project', firstIn(folder, INSTRUCTION_NAMES, names), claude && firstIn(claude, ['CLAUDE.md'])),
    ...as('local', firstIn(folder, LOCAL_NAMES, names)),
    ...as('rules', legacy && firstIn(legacy, ['rules.md'])),
    ...as('rules', ...(claude ? rulesUnder(path.join(claude, 'rules')) : [])),
  ]
}

/** The user's files, then each folder's from the top of the repository down to the working directory. */
export function memoryLocations({host, workspace}: Project): Location[] {
  const {ccHome, legacyHome, claudeHome, home} = host.places
  const personal = [path.join(ccHome, 'cc.md'), path.join(legacyHome, 'cc.md'), path.join(claudeHome, 'CLAUDE.md')]
  const top = workspace.gitRoot ?? workspace.cwd
  const folders = ancestorsOf(workspace.cwd).filter((folder) => isInside(top, folder))
  return [
    ...as('user', personal.find(statOf), ...rulesUnder(path.join(claudeHome, 'rules'))),
    ...folders.reverse().flatMap((folder) => locationsIn(folder, home)),
  ]
}
