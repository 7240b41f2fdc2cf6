import path from 'node:path'
import type {Env} from '../../../core/host.js'
import type {Disk} from '../disk.js'

/** The most folders that a line may be in at one point before we stop following it. */
const MAX_FOLDERS = 16

export interface ShellEnvironment {
  cwd: string
  home: string
  disk: Disk
  env: Env
  /** Given in the workspace mode, which follows `mktemp`, `ln -s`, and `find` into `xargs`, to learn what they change. */
  temporary?: string
}

/** What earlier parts of a line have done to the shell that later parts run in. */
export class Scope {
  /** Each folder that the shell may be in. */
  folders: readonly string[]
  /** Whether the shell may also be in a folder that is not in `folders`. */
  folderUnknown = false
  /** Whether `*` may match hidden files. */
  dotGlob = false
  /** The values that a variable was given; undefined when they are computed. */
  variables = new Map<string, readonly string[] | undefined>()
  /** Where the shell is if the last `cd` failed. */
  private foldersIfCdFails: readonly string[] = []

  constructor(readonly environment: ShellEnvironment) {
    this.folders = [environment.cwd]
  }

  subshell(): Scope {
    const copy = new Scope(this.environment)
    copy.folders = this.folders
    copy.folderUnknown = this.folderUnknown
    copy.dotGlob = this.dotGlob
    copy.variables = new Map(this.variables)
    return copy
  }

  /** The absolute paths that a name may stand for. A `..` is kept, for the disk to resolve. */
  locate(name: string): string[] {
    return path.isAbsolute(name) ? [name] : this.folders.map((folder) => `${folder}/${name}`)
  }

  /** `cd` folds `..` by name; `cd -P` and other programs follow the disk. */
  enter(name: string, {physically}: {physically: boolean}): void {
    const {disk} = this.environment
    const targets = this.locate(name).map((target) => {
      const folded = path.resolve(target)
      return physically || disk.kindOf(folded) !== 'folder' ? disk.realPath(target) : folded
    })
    if (targets.some((target) => disk.kindOf(target) !== 'folder'))
      this.foldersIfCdFails = [...this.foldersIfCdFails, ...this.folders]
    this.folders = [...new Set(targets)]
  }

  /** Adds folders that the shell may also be in, since a command may have failed or been skipped. */
  widen(folders: readonly string[] = []): void {
    const all = [...new Set([...this.folders, ...this.foldersIfCdFails, ...folders])]
    this.folderUnknown ||= all.length > MAX_FOLDERS
    this.folders = all.slice(0, MAX_FOLDERS)
    this.foldersIfCdFails = []
  }

  /** Earlier values are kept, since the assignment may stand in a branch that is not taken. */
  assign(name: string, values: readonly string[] | undefined): void {
    const earlier = this.variables.get(name) ?? []
    this.variables.set(name, values && [...new Set([...values, ...earlier])])
    this.dotGlob ||= name === 'GLOBIGNORE'
    this.folderUnknown ||= name === 'CDPATH'
  }
}
