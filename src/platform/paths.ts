import path from 'node:path'

/** Whether `file` is `folder` or lies under it. Both are absolute. */
export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)
}

/** For guards, since some disks, as on macOS, ignore letter case. */
export function isInsideAnyCase(folder: string, file: string): boolean {
  const endsThere = folder.endsWith(path.sep) || file.length === folder.length || file[folder.length] === path.sep
  return endsThere && file.slice(0, folder.length).toLowerCase() === folder.toLowerCase()
}

/** A path as a person typed it, with `~` for their home folder. */
export function resolveTyped(typed: string, cwd: string, home: string): string {
  return path.resolve(cwd, typed === '~' || typed.startsWith('~/') ? home + typed.slice(1) : typed)
}

/** Relative under `cwd`, absolute elsewhere. */
export function displayPath(file: string, cwd: string): string {
  return isInside(cwd, file) ? path.relative(cwd, file) || '.' : file
}

/** A folder and each one above it, nearest first. */
export function ancestorsOf(folder: string): string[] {
  const parent = path.dirname(folder)
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)]
}

/** A file name that stands for a folder: readable, and distinct for distinct folders. */
export function folderKey(folder: string): string {
  // FNV-1a, because loading node:crypto costs more than the rest of a report command.
  let hash = 0xcbf29ce484222325n
  for (const byte of Buffer.from(folder)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return `${path
    .basename(folder)
    .replace(/[^\w-]/g, '-')
    .slice(0, 40)}-${hash.toString(16).padStart(16, '0')}`
}

/** The paths that lie under none of the others. */
export function outermost(files: readonly string[]): string[] {
  const all = new Set(files)
  return [...all].filter((file) => !ancestorsOf(file).some((above) => above !== file && all.has(above)))
}
