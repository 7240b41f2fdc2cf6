// The memory files below the working directory, which an agent is given once it touches a file beside or under them.
import path from 'node:path'
import type {Project} from '../../config/project.js'
import {COMPACTIONS} from '../../core/entries.js'
import type {Effect, ToolState} from '../../core/tool.js'
import {statOf} from '../../platform/files.js'
import {ancestorsOf, displayPath, isInside} from '../../platform/paths.js'
import {loadFolderMemory, type MemoryChain, sectionOf} from './chain.js'
import {locationsIn} from './locations.js'

/** The key in `ToolState` of the folders whose files were given, each with the count of compactions at that time. */
const GIVEN_FOLDERS = 'memoryFolders'
/** What is told again after a compaction must not fill the room that it made. */
const MAX_RETOLD_CHARACTERS = 8000
const MAX_COMMAND_WORDS = 50
/** Instructions in there are other people's, and meant for those who work on that package. */
const FOREIGN = /(^|\/)(node_modules|site-packages|vendor|\.git)(\/|$)/

type Given = Record<string, number>

export interface SubfolderParts {
  project: Project
  mayRead(path: string): boolean
  warn(text: string): void
}

function kindOf(file: string): 'file' | 'folder' | undefined {
  try {
    const stats = statOf(file)
    return stats && (stats.isDirectory() ? 'folder' : 'file')
  } catch {
    // A word of a command may be anything.
    return undefined
  }
}

/** The files that a call read or changed. Of a command, only those that it names are known. */
function filesTouchedBy(effect: Effect, cwd: string): string[] {
  if ('path' in effect) return kindOf(effect.path) === 'folder' ? [] : [effect.path]
  if (effect.kind !== 'exec') return []
  const words = effect.command.split(/[\s"'<>|;&()=]+/).filter((word) => word.includes('/'))
  return words
    .slice(0, MAX_COMMAND_WORDS)
    .map((word) => path.resolve(cwd, word))
    .filter((file) => kindOf(file) === 'file')
}

/** Outermost first. The working directory and the folders above it are in the system prompt already. */
function foldersOver(file: string, {workspace}: Project): string[] {
  const top = workspace.gitRoot ?? workspace.cwd
  return ancestorsOf(path.dirname(file))
    .filter((folder) => isInside(top, folder) && !isInside(folder, workspace.cwd))
    .filter((folder) => !FOREIGN.test(path.relative(top, folder)))
    .reverse()
}

function describe(folder: string, {files}: MemoryChain, cwd: string): string | undefined {
  const sections = files.map((file) => sectionOf(file, cwd)).filter(Boolean)
  const heading = `The user's instructions for the files under ${displayPath(folder, cwd)}/. Follow them there.`
  return sections.length > 0 ? [heading, ...sections].join('\n') : undefined
}

function textFor(folder: string, {project, mayRead, warn}: SubfolderParts): string | undefined {
  const chain = loadFolderMemory(project, mayRead, folder)
  for (const problem of chain.problems) warn(problem)
  return describe(folder, chain, project.workspace.cwd)
}

/** The instructions that a call's files fall under, and that this agent has not been given. */
export function newInstructions(
  effects: readonly Effect[],
  state: ToolState,
  parts: SubfolderParts,
): string | undefined {
  const {project} = parts
  const given = state.get<Given>(GIVEN_FOLDERS) ?? {}
  const files = effects.flatMap((effect) => filesTouchedBy(effect, project.workspace.cwd))
  const folders = [...new Set(files.flatMap((file) => foldersOver(file, project)))].filter(
    (folder) => !(folder in given) && locationsIn(folder, project.host.places.home).length > 0,
  )
  if (folders.length === 0) return undefined
  const now = state.get<number>(COMPACTIONS) ?? 0
  state.set(GIVEN_FOLDERS, {...given, ...Object.fromEntries(folders.map((folder) => [folder, now]))})
  const texts = folders.flatMap((folder) => textFor(folder, parts) ?? [])
  return texts.length > 0 ? `<project-instructions>\n${texts.join('\n')}\n</project-instructions>` : undefined
}

/** The instructions that came with a result, which a compaction may have cut since. The newest get the room. */
export function compactedInstructions(state: ToolState, parts: SubfolderParts): string | undefined {
  const now = state.get<number>(COMPACTIONS) ?? 0
  const {cwd} = parts.project.workspace
  let room = MAX_RETOLD_CHARACTERS
  const texts = Object.entries(state.get<Given>(GIVEN_FOLDERS) ?? {})
    .filter(([, when]) => when < now)
    .reverse()
    .flatMap(([folder]) => {
      const text = textFor(folder, parts)
      if (text === undefined) return []
      if (text.length > room) {
        const names = locationsIn(folder, parts.project.host.places.home).map(({file}) => displayPath(file, cwd))
        return `Read ${names.join(', ')} again before you work under ${displayPath(folder, cwd)}/.`
      }
      room -= text.length
      return text
    })
  return texts.reverse().join('\n') || undefined
}
