// The flags whose values need reading or checking before they are options.
import path from 'node:path'
import {parseJsonObject} from '../../config/json-file.js'
import {UsageError} from '../../core/errors.js'
import {isUuid} from '../../core/ids.js'
import {isJsonObject, type JsonObject} from '../../core/json.js'
import {SETTING_SOURCES, type SettingSource} from '../../core/run-options.js'
import {splitToolList} from '../../core/tool-names.js'
import {readUserFile} from '../../platform/files.js'
import type {RunFlags} from './run-flags.js'

export function fileText(flag: string, file: string | undefined, cwd: string): string | undefined {
  if (file === undefined) return undefined
  const text = readUserFile(path.resolve(cwd, file))
  if (text === undefined) throw new UsageError(`--${flag}: there is no file ${file}. Check the path.`)
  if (text.trim() === '') throw new UsageError(`--${flag}: ${file} is empty. Write its text, or leave out the flag.`)
  return text.replaceAll('\r\n', '\n').trim()
}

export function checkAgents(agents: JsonObject): Record<string, JsonObject> {
  for (const [name, agent] of Object.entries(agents))
    if (!isJsonObject(agent) || typeof agent.prompt !== 'string' || typeof agent.description !== 'string')
      throw new UsageError(`--agents: "${name}" needs a "description" and a "prompt", both text. Add them.`)
  return agents as Record<string, JsonObject>
}

export function agentsOf({agents}: RunFlags, cwd: string): Record<string, JsonObject> | undefined {
  if (agents === undefined) return undefined
  if (agents.trimStart().startsWith('{')) return checkAgents(parseJsonObject(agents, '--agents'))
  return checkAgents(parseJsonObject(fileText('agents', agents, cwd) ?? '', agents))
}

export function settingSourcesOf(flags: RunFlags): SettingSource[] | undefined {
  return flags['setting-sources']?.flatMap(splitToolList).map((typed) => {
    const source = SETTING_SOURCES.find((name) => name === typed.toLowerCase())
    if (!source) throw new UsageError(`--setting-sources takes any of ${SETTING_SOURCES.join(', ')}, not "${typed}".`)
    return source
  })
}

export function toolsOf(flags: RunFlags): string[] | undefined {
  const names = flags.tools?.flatMap(splitToolList)
  const rule = names?.find((name) => name.includes('('))
  if (rule) throw new UsageError(`--tools takes names, and "${rule}" is a rule. Give it to --allowed-tools.`)
  return names?.some((name) => name.toLowerCase() === 'default') ? undefined : names
}

export function permissionModeOf(flags: RunFlags): string | undefined {
  const mode = flags['permission-mode']
  if (!flags['dangerously-skip-permissions']) return mode
  if (mode === undefined || /^bypass/i.test(mode)) return 'bypassPermissions'
  throw new UsageError(`--dangerously-skip-permissions contradicts --permission-mode ${mode}. Leave one out.`)
}

export function sessionIdOf(flags: RunFlags): string | undefined {
  const id = flags['session-id']?.toLowerCase()
  if (id === undefined) return undefined
  if (!isUuid(id))
    throw new UsageError(`--session-id takes a UUID, such as "uuidgen" prints, not "${flags['session-id']}".`)
  if ((flags.resume !== undefined || flags.continue) && !flags['fork-session'])
    throw new UsageError('--session-id names a new session. Leave it out, or add --fork-session.')
  return id
}
