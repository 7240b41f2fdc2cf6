// The script files that a hook's command names, as far as that can be told without running it.
import path from 'node:path'
import type {Project} from '../../config/project.js'
import type {Env} from '../../core/host.js'
import {statOf} from '../../platform/files.js'
import {resolveTyped} from '../../platform/paths.js'
import type {Hook} from './config.js'

const TOKEN = /(?:"[^"]*"|'[^']*'|[^\s"';&|])+|[;&|\n]+/g
const WRAPPER = /^(\w+=.*|env|exec|uv|run|npx|poetry)$/
const INTERPRETER = /(^|\/)((ba|z|da)?sh|node|python[\d.]*|ruby|perl|php|bun|deno|tsx|pwsh|source|\.)$/
const SCRIPT_NAME = /^[^\s@-]\S*\.(sh|bash|py|[cm]?[jt]s|rb|pl|php|ps1)$/
/** After one of these, a script may be meant from elsewhere, or be optional. */
const UNCERTAIN = /^(\(.*|cd|pushd|if|case|test|\[\[?|command|which)$/

export function variablesOf(hook: Hook, {env, workspace}: Project): Env {
  return {...env, ...hook.variables, CLAUDE_PROJECT_DIR: hook.folder ?? workspace.projectRoot}
}

function commandsOf({command, args}: Hook): string[][] {
  if (args) return [[command, ...args]]
  const commands: string[][] = [[]]
  for (const token of command.match(TOKEN) ?? [])
    if (/^[;&|\n]/.test(token)) commands.push([])
    else commands.at(-1)?.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
  return commands
}

function scriptOf(words: string[]): string | undefined {
  const [program = '', ...rest] = words.slice(words.findIndex((word) => !WRAPPER.test(word)))
  if (!INTERPRETER.test(program)) {
    const isRunByWrapper = program !== words[0] && SCRIPT_NAME.test(program)
    return (program.includes('/') && !/^[@\d<>]/.test(program)) || isRunByWrapper ? program : undefined
  }
  if (rest.some((word) => /^(-[a-z]*[cemp]|--eval)$/.test(word))) return undefined
  const first = rest.find((word) => !word.startsWith('-') && word !== 'run') ?? ''
  return SCRIPT_NAME.test(first) || /^[^@<>]*\//.test(first) ? first : undefined
}

function scriptsOf(hook: Hook, project: Project): string[] {
  if (hook.call || hook.inProcess || hook.http) return []
  const env = variablesOf(hook, project)
  const commands = commandsOf(hook)
  const end = commands.findIndex(([first = '']) => UNCERTAIN.test(first))
  return commands
    .slice(0, end < 0 ? undefined : end)
    .flatMap((words) => scriptOf(words) ?? [])
    .map((word) => word.replace(/\$(?:\{(\w+)\}|(\w+))/g, (written, a, b) => env[a ?? b] ?? written))
    .filter((word) => !/[$`*?\\(){}]|:\/\//.test(word))
}

function missingFrom(folder: string, hook: Hook, project: Project): string[] {
  return scriptsOf(hook, project)
    .map((script) => resolveTyped(script, folder, project.host.places.home))
    .filter((file) => !statOf(file))
}

/** The working directory, unless the hook's relative script is found only from the project or skill that set it. */
export function startFolderOf(hook: Hook, project: Project): string {
  const usual = hook.folder ?? project.workspace.cwd
  const homes = hook.scriptFolders ?? []
  if (homes.every((folder) => folder === usual)) return usual
  return [usual, ...homes].find((folder) => missingFrom(folder, hook, project).length === 0) ?? usual
}

export function missingScripts(hook: Hook, project: Project): string[] {
  return missingFrom(startFolderOf(hook, project), hook, project)
}

/** Node and others exit 1 for a script that is not there, which would otherwise pass for a guard's mere warning. */
export function complainsOfMissingScript(stderr: string, hook: Hook, project: Project): boolean {
  return missingScripts(hook, project).some((file) => stderr.includes(path.basename(file)))
}
