import path from 'node:path'
import {embeddedSetup} from '../cli/embedded.js'
import {unattendedOptionsOf} from '../commands/unattended-options.js'
import {UsageError} from '../core/errors.js'
import type {Tool as EngineTool} from '../core/tool.js'
import type {UnattendedOptions} from '../frontends/headless/unattended.js'
import {hooksOf, toolsOf} from './callbacks.js'
import {flagsOf} from './flag-options.js'
import type {ConversationOptions} from './types.js'

const OWN_OPTIONS = ['prompt', 'cwd', 'env', 'signal', 'onEvent', 'approve', 'tools', 'hooks']

/** Turns a program's options into a run's, or throws a UsageError. */
export async function prepare(
  options: ConversationOptions,
  packageRoot: string,
  warn: (text: string) => void,
): Promise<UnattendedOptions> {
  const {cwd = '.', env = process.env, signal, onEvent, approve, tools = [], hooks, ...rest} = options
  for (const [name, callback] of Object.entries({onEvent, approve}))
    if (callback !== undefined && typeof callback !== 'function')
      throw new UsageError(`The option ${name} takes a function.`)
  if (signal !== undefined && !(signal instanceof AbortSignal))
    throw new UsageError('The option signal takes an AbortSignal, such as the "signal" of an AbortController.')
  if (typeof cwd !== 'string') throw new UsageError('The option cwd takes a path as text.')
  const listed = [tools].flat()
  const names = listed.filter((tool) => typeof tool === 'string')
  const flags = flagsOf({...rest, tools: names.length > 0 ? names : undefined}, OWN_OPTIONS)

  const own: EngineTool[] = []
  const feature = {name: 'program', join: () => ({tools: () => own})}
  const safeMode = flags['safe-mode'] === true || flags.bare === true
  const pluginDirs = flags['plugin-dir']
  const {setup, bundles} = await embeddedSetup({env: {...env}, packageRoot, safeMode, pluginDirs, cwd, feature, warn})
  own.push(
    ...toolsOf(
      listed.filter((tool) => typeof tool !== 'string'),
      setup.registry.tools,
    ),
  )
  const ownNames = own.map(({name}) => name)

  const unattended = await unattendedOptionsOf(flags, setup, {cwd: path.resolve(cwd), bundles})
  const {run, conditions} = unattended
  return {
    ...unattended,
    conditions: {...conditions, reportChanges: true},
    run: {
      ...run,
      hooks: hooksOf(hooks),
      editsAsk: approve !== undefined,
      approvedTools: ownNames,
      allowedTools: run.allowedTools && [...run.allowedTools, ...ownNames],
    },
  }
}
