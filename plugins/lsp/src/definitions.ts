// Which servers there are: those in the settings, then the known ones on PATH.
import fs from 'node:fs'
import path from 'node:path'
import type {Surroundings} from 'cc-agent/plugin'

export interface Definition {
  name: string
  command: string
  args: string[]
  env?: Record<string, string>
  /** By extension, in small letters and with its dot. */
  languages: Record<string, string>
  initializationOptions?: unknown
  /** What it gets when it asks for its configuration. */
  settings?: unknown
}

const LANGUAGES: Readonly<Record<string, string[]>> = {
  python: ['.py', '.pyi'],
  c: ['.c', '.h'],
  cpp: ['.cc', '.cpp', '.cxx', '.hh', '.hpp'],
  typescript: ['.ts', '.mts', '.cts'],
  typescriptreact: ['.tsx'],
  javascript: ['.js', '.mjs', '.cjs'],
  javascriptreact: ['.jsx'],
  go: ['.go'],
  rust: ['.rs'],
}

const KNOWN: Readonly<Record<string, {command: string; args: string[]; languages: string[]}>> = {
  pyright: {command: 'pyright-langserver', args: ['--stdio'], languages: ['python']},
  clangd: {command: 'clangd', args: [], languages: ['c', 'cpp']},
  typescript: {
    command: 'typescript-language-server',
    args: ['--stdio'],
    languages: ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'],
  },
  gopls: {command: 'gopls', args: [], languages: ['go']},
  'rust-analyzer': {command: 'rust-analyzer', args: [], languages: ['rust']},
}

const FIELDS = ['command', 'args', 'env', 'extensions', 'extensionToLanguage', 'initializationOptions', 'settings']

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string')
const asExtension = (written: string): string => `.${written.toLowerCase().replace(/^\*?\./, '')}`
const languageOf = (extension: string): string =>
  Object.keys(LANGUAGES).find((name) => LANGUAGES[name]?.includes(extension)) ?? extension.slice(1)

/** An entry under a known name needs only what differs. */
function definitionOf(name: string, entry: unknown, warn: Surroundings['warn']): Definition {
  if (!isTable(entry)) throw new Error('it must be an object with a "command"')
  const known = Object.hasOwn(KNOWN, name) ? KNOWN[name] : undefined
  const {command = known?.command, args = known?.args ?? [], env = {}, extensionToLanguage: mapped} = entry
  const {extensions = mapped ? [] : (known?.languages.flatMap((each) => LANGUAGES[each] ?? []) ?? [])} = entry
  if (typeof command !== 'string' || command.trim() === '') throw new Error('it needs a "command"')
  if (!isTextList(args)) throw new Error('"args" must be a list of strings')
  if (!isTextList(extensions)) throw new Error('"extensions" must be a list, such as [".py"]')
  if (!isTable(env) || !isTable(mapped ?? {})) throw new Error('"env" and "extensionToLanguage" must be objects')
  const languages = Object.fromEntries([
    ...extensions.map(asExtension).map((extension) => [extension, languageOf(extension)]),
    ...Object.entries(mapped ?? {}).map(([extension, language]) => [asExtension(extension), String(language)]),
  ])
  if (Object.keys(languages).length === 0) throw new Error('it needs "extensions", such as [".py"]')
  const unread = Object.keys(entry).filter(
    (key) => !FIELDS.includes(key) && !(key === 'transport' && entry[key] === 'stdio'),
  )
  if (unread.length > 0) warn(`These fields of the language server ${name} have no effect: ${unread.join(', ')}.`)
  const {initializationOptions, settings} = entry
  return {name, command, args, env: env as Definition['env'], languages, initializationOptions, settings}
}

/** Relative entries of PATH are passed over, since they would name the project's own files. */
function isOnPath(command: string, {PATH = ''}: Surroundings['env']): boolean {
  return PATH.split(path.delimiter).some(
    (folder) => path.isAbsolute(folder) && fs.existsSync(path.join(folder, command)),
  )
}

/** The first that takes a file's extension serves it. `false` in place of an entry switches that server off. */
export function definitionsOf({settings, env, warn}: Surroundings): Definition[] {
  if (settings.enabled === false) return []
  const configured = (settings.servers ?? {}) as Record<string, unknown>
  const found = Object.entries(KNOWN)
    .filter(([name, {command}]) => settings.enabled && !(name in configured) && isOnPath(command, env))
    .map(([name]) => [name, {}] as const)
  return [...Object.entries(configured), ...found].flatMap(([name, entry]) => {
    try {
      return entry === false ? [] : definitionOf(name, entry === true ? {} : entry, warn)
    } catch (error) {
      warn(`The language server ${name} is left out: ${(error as Error).message}. Correct plugins.lsp.servers.${name}.`)
      return []
    }
  })
}
