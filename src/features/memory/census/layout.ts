import path from 'node:path'
import type {Env} from '../../../core/host.js'
import {listIfReadable} from '../../../platform/files.js'
import {git} from '../../../platform/git.js'

const MAX_FILES_WALKED = 20_000
const MAX_FOLDERS_SHOWN = 12

const GENERATED = /^(\..*|node_modules|vendor|dist|build|target|out|coverage|venv|__pycache__)$/
const LANGUAGES: Record<string, string> = {
  TypeScript: 'ts tsx mts cts',
  JavaScript: 'js jsx mjs cjs',
  Python: 'py',
  Rust: 'rs',
  Go: 'go',
  Java: 'java',
  Kotlin: 'kt',
  C: 'c',
  'C++': 'cc cpp cxx hpp',
  'C#': 'cs',
  Ruby: 'rb',
  PHP: 'php',
  Swift: 'swift',
  Elixir: 'ex exs',
  Vue: 'vue',
  Shell: 'sh bash',
}

export interface Count {
  name: string
  files: number
}

function walk(root: string): string[] {
  const files: string[] = []
  const folders = ['']
  for (const folder of folders) {
    if (files.length + folders.length > MAX_FILES_WALKED) break
    for (const entry of listIfReadable(path.join(root, folder)).filter(({name}) => !GENERATED.test(name)))
      (entry.isDirectory() ? folders : files).push(path.join(folder, entry.name))
  }
  return files
}

function tally(names: (string | undefined)[]): Count[] {
  const counts = new Map<string, number>()
  for (const name of names) if (name) counts.set(name, (counts.get(name) ?? 0) + 1)
  return [...counts].map(([name, files]) => ({name, files})).sort((a, b) => b.files - a.files)
}

/** The languages and top folders, largest first, leaving out what is ignored or generated. */
export async function countFiles(cwd: string, env: Env): Promise<{languages: Count[]; folders: Count[]}> {
  const listing = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']
  const all = await git(listing, {cwd, env}).then(
    (output) => output.split('\0'),
    () => walk(cwd),
  )
  const files = all.map((file) => file.split('/')).filter((parts) => !parts.slice(0, -1).some((p) => GENERATED.test(p)))
  const byExtension = new Map(
    Object.entries(LANGUAGES).flatMap(([name, endings]) => endings.split(' ').map((ending) => [`.${ending}`, name])),
  )
  return {
    languages: tally(files.map((parts) => byExtension.get(path.extname(parts.at(-1) ?? '')))),
    folders: tally(files.map((parts) => (parts.length > 1 ? parts[0] : undefined))).slice(0, MAX_FOLDERS_SHOWN),
  }
}
