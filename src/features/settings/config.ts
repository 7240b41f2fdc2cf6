// The `cc config` commands. Whatever they print has its keys masked.
import {CcError, UsageError} from '../../core/errors.js'
import {isJsonObject} from '../../core/json.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'
import {maskSetting, switchProvider} from '../../engine/providers/index.js'
import {displayPath} from '../../platform/paths.js'
import {definitionAt, isMerged, setSetting, settingPath, valueUnder, type WritableScope} from './edit.js'

type ShowCall = Call<{json?: boolean}>
type ChangeCall<Args = object> = Call<{scope: WritableScope; json?: boolean}, Args>

const shown = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

function leavesOf(value: unknown, path: string[]): [key: string, value: unknown][] {
  if (!isJsonObject(value)) return value === undefined || value === null ? [] : [[path.join('.'), value]]
  return Object.entries(value).flatMap(([name, inner]) => leavesOf(inner, [...path, name]))
}

/** The settings in force under a path, each with its file. A list is in force from every file that has one. */
function settingsUnder(call: ShowCall, path: string[]): {key: string; value: unknown; file: string}[] {
  const {settings} = call.openProject()
  const all = settings.layers.flatMap(({values, file}) =>
    leavesOf(valueUnder(values, path), path).map(([key, value]) => ({key, value: maskSetting(key, value), file})),
  )
  const seen = new Set(['version', '$schema'])
  return all
    .filter(({key, value}) => (!seen.has(key) && seen.add(key)) || isMerged(settings, key, value))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
}

export function list(call: ShowCall, path: string[] = []): void {
  const settings = settingsUnder(call, path)
  const {workspace, trust} = call.openProject()
  if (trust.withheld.length > 0) call.warn(`Left out until the project is trusted: ${trust.withheld.join('; ')}.`)
  const rows = settings.map(({key, value, file}) => [key, oneLine(shown(value), 48), displayPath(file, workspace.cwd)])
  call.report(
    call.flags.json,
    settings,
    () => formatTable(rows) || 'Nothing is set. Try "cc config set llm.provider anthropic".',
  )
}

export function get(call: ShowCall, typed: string): void {
  const path = settingPath(typed, call.openProject())
  const key = path.join('.')
  const found = settingsUnder(call, path)
  const [first] = found
  if (!first) {
    const fallback = definitionAt(call.openProject().settings, key)?.default
    const inForce = fallback === undefined ? '' : `, so it is ${shown(fallback)}`
    throw new CcError(`${key} is not set${inForce}. "cc config list" shows what is.`)
  }
  if (first.key !== key) {
    list(call, path)
    return
  }
  const value = Array.isArray(first.value) ? found.flatMap((setting) => setting.value) : first.value
  call.report(call.flags.json, {...first, value}, () => shown(value))
}

async function store(call: ChangeCall, typed: string, given: string): Promise<void> {
  const path = settingPath(typed, call.openProject())
  const value = given === '-' ? await readPipedValue(call) : given
  if (value.trim() === '') throw new UsageError(`The value is empty. To remove it, run "cc config unset ${typed}".`)
  const {caveats, ...saved} = await setSetting(call.openProject(), call.flags.scope, path, value)
  for (const caveat of caveats) call.warn(caveat)
  const later =
    call.conversation && path[0] === 'llm' && path[1] !== 'pricing'
      ? ' It applies from the next start; /model and /provider act now.'
      : ''
  call.report(call.flags.json, saved, () => `Set ${saved.key} to ${shown(saved.value)} in ${saved.file}.${later}`)
}

async function readPipedValue({readStdin}: ChangeCall): Promise<string> {
  if (!readStdin) throw new UsageError('A conversation has no stdin to read. Run "cc config set" in a shell.')
  return (await readStdin('Paste the value, then press Enter and Ctrl-D.')).trim()
}

export async function showOrSet(call: ChangeCall): Promise<void> {
  const [key, value] = call.positionals.join(' ').split(/\s*=\s*(.*)/s)
  if (/\s/.test(key ?? '')) throw new UsageError('Give a key, key=value, or one of get, set, unset and list.')
  if (!key) list(call)
  else if (value === undefined) get(call, key)
  else await store(call, key, value)
}

export async function set(call: ChangeCall<{key: string; value?: string}>): Promise<void> {
  const {args, positionals} = call
  const [key = '', value] = args.value === undefined ? args.key.split(/=(.*)/s) : [args.key, args.value]
  if (value === undefined || positionals.length > 2)
    throw new UsageError('Give a name and one value, in quotes if it has spaces: cc config set llm.model NAME')
  await store(call, key, value)
}

export async function unset(call: ChangeCall<{key: string}>): Promise<void> {
  const {args, flags} = call
  const path = settingPath(args.key, call.openProject())
  const key = path.join('.')
  let removed = false
  const file = await call.openProject().edit(flags.scope, (current) => {
    removed = valueUnder(current, path) !== undefined
    if (!removed) return []
    return key === 'llm.provider' ? switchProvider(current, undefined) : [{path, value: undefined}]
  })
  call.report(flags.json, {key, file, removed}, () =>
    removed ? `Removed ${key} from ${file}.` : `${file} has no ${key}.`,
  )
}
