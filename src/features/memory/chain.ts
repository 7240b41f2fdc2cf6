import path from 'node:path'
import {listField, parseFrontmatter} from '../../config/frontmatter.js'
import {type Project, readsFrom} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import {isSwitchOn} from '../../core/host.js'
import {clip} from '../../core/text.js'
import {readUserFile, resolveLinks, statOf} from '../../platform/files.js'
import {displayPath, isInside, resolveTyped} from '../../platform/paths.js'
import {importsIn} from './imports.js'
import {type Location, locationsIn, memoryLocations} from './locations.js'

const MAX_IMPORT_DEPTH = 5
export const MAX_FILE_CHARACTERS = 60_000
const MAX_TOTAL_CHARACTERS = 200_000

export interface MemoryFile extends Location {
  text: string
  /** 0 unless it is imported. */
  depth: number
  importedBy?: string
  /** For a rule that holds only for some files: the model is told where it is, and reads it when needed. */
  paths?: string[]
}

export interface MemoryChain {
  files: MemoryFile[]
  /** One sentence for each file that was skipped or cut, beginning with its path. */
  problems: string[]
}

/** The switch that turns memory off, if one does. */
export function memoryOffBy(project: Project): string | undefined {
  if (project.safeMode) return '--safe-mode'
  return isSwitchOn(project.env.CC_PROJECT_MEMORY, true) ? undefined : 'CC_PROJECT_MEMORY=0'
}

type Source = Omit<MemoryFile, 'text' | 'paths'>

class ChainReader implements MemoryChain {
  readonly files: MemoryFile[] = []
  readonly problems: string[] = []
  private readonly seen = new Set<string>()
  private room = MAX_TOTAL_CHARACTERS

  constructor(
    private readonly project: Project,
    private readonly mayRead: (path: string) => boolean,
  ) {}

  add(source: Source): void {
    if (!readsFrom(this.project.options, source.scope === 'rules' ? 'project' : source.scope)) return
    try {
      this.read(source)
    } catch (error) {
      this.problems.push(`${source.file} was left out of memory: ${messageOf(error).replace(`${source.file} `, 'it ')}`)
    }
  }

  private read(source: Source): void {
    const {file, scope, depth} = source
    const real = resolveLinks(file)
    if (this.seen.has(real)) return
    // Most other words after an @ are names of people and packages.
    if (depth > 0 && !/\.md$/i.test(file) && !statOf(file)?.isFile()) return
    if (depth > MAX_IMPORT_DEPTH) throw new Error(`it is over ${MAX_IMPORT_DEPTH} imports deep. Import it higher up.`)
    this.checkAccess(source, real)
    this.seen.add(real)
    const written = readUserFile(file)
    if (written === undefined) throw new Error(`it does not exist. Correct ${source.importedBy ?? 'the link to it'}.`)
    if (written.includes('\0')) throw new Error('it is not text. Save it as UTF-8.')
    const {fields, body} = parseFrontmatter(written)
    const paths = depth === 0 ? listField(fields, 'paths') : undefined
    if (paths?.length) return void this.files.push({...source, text: '', paths})
    const text = this.fit(file, /\.md$/i.test(file) ? body : written.trim())
    this.files.push({...source, text})
    for (const typed of importsIn(text)) {
      const imported = resolveTyped(typed, path.dirname(real), this.project.host.places.home)
      this.add({file: imported, scope, depth: depth + 1, importedBy: file})
    }
  }

  private checkAccess({file, scope}: Source, real: string): void {
    if (!this.mayRead(file) || !this.mayRead(real)) throw new Error('a read rule or the credential guard covers it.')
    const {workspace, trust} = this.project
    const ours = [workspace.gitRoot ?? workspace.cwd, ...workspace.roots]
    // Otherwise a cloned project could have any file of the user's sent to the model.
    if (scope !== 'user' && !trust.confirmed && !ours.some((root) => isInside(root, real)))
      throw new Error('it lies outside this project, which is not trusted. Run "cc trust" if that is meant.')
  }

  private fit(file: string, text: string): string {
    const kept = clip(text, MAX_FILE_CHARACTERS)
    if (kept.length > this.room)
      throw new Error(`memory is limited to ${MAX_TOTAL_CHARACTERS} characters in all. Shorten the files before it.`)
    if (kept !== text) this.problems.push(`${file} was cut at ${MAX_FILE_CHARACTERS} characters. Make it shorter.`)
    this.room -= kept.length
    return kept
  }
}

/** The memory files in the order that the model gets them, each followed by its imports. */
export function loadMemory(project: Project, mayRead: (path: string) => boolean): MemoryChain {
  const reader = new ChainReader(project, mayRead)
  if (!memoryOffBy(project)) for (const location of memoryLocations(project)) reader.add({...location, depth: 0})
  return {files: reader.files, problems: reader.problems}
}

/** A subfolder's files. One that it imports and that the system prompt holds already is left out. */
export function loadFolderMemory(project: Project, mayRead: (path: string) => boolean, folder: string): MemoryChain {
  const reader = new ChainReader(project, mayRead)
  for (const location of memoryLocations(project)) reader.add({...location, depth: 0})
  const [files, problems] = [reader.files.length, reader.problems.length]
  for (const location of locationsIn(folder, project.host.places.home)) reader.add({...location, depth: 0})
  return {files: reader.files.slice(files), problems: reader.problems.slice(problems)}
}

/** A file as the model gets it. */
export function sectionOf({file, text, paths}: MemoryFile, cwd: string): string {
  const name = displayPath(file, cwd)
  if (paths) return `Read ${name} before you work on ${paths.join(', ')}.`
  return text && `<file path=${JSON.stringify(name)}>\n${text}\n</file>`
}
