import {format} from 'node:util'
import {type Interfaces, ModuleLoader} from '@oclif/core'
import type {PluginModule} from '../../core/bundle.js'
import {errorCode, messageOf} from '../../core/errors.js'
import {valueAt} from '../../core/json.js'
import {fenced} from './fence.js'

/** A file that a plugin's package.json names, and the export in it. */
export interface Target {
  target: string
  identifier?: string
}

type Scope = Parameters<PluginModule['run']>[1]

/** What oclif gives a hook as `this`. */
function hookContext(config: Interfaces.Config, {warn}: Scope): object {
  const fail = (input: string | Error): never => {
    throw new Error(messageOf(input))
  }
  return {
    config,
    debug: () => {},
    log: (...parts: unknown[]) => warn(format(...parts)),
    warn: (input: string | Error) => warn(messageOf(input)),
    error: fail,
    exit: (code = 0) => fail(`it called exit(${code})`),
  }
}

async function importTarget(plugin: Interfaces.Plugin, {target, identifier = 'default'}: Target): Promise<unknown> {
  const module = await ModuleLoader.load(plugin, `${plugin.root}/${target}`).catch((error: unknown) => {
    const [cause] = messageOf(error)
      .replace(/^\[MODULE_NOT_FOUND\] \w+(\(\))? failed to load \S+ /, '')
      .split('\n')
    throw new Error(`${target} cannot be loaded: ${cause}`)
  })
  if (identifier !== 'default') return module[identifier]
  // CommonJS has its export under `default`, or is the export; imported from a module, it is wrapped once more.
  return valueAt(module.default, 'default') ?? module.default ?? module
}

export function runModule<Result>(
  {plugin, config, target}: {plugin: Interfaces.Plugin; config: Interfaces.Config; target: Target},
  use: (exported: unknown) => Result | Promise<Result>,
  scope: Scope,
): Promise<Result> {
  const {signal, warn} = scope
  let fail: (error: unknown) => void
  const abort = (): void => fail(signal.reason)
  const work = async (): Promise<Result> => {
    const exported = await importTarget(plugin, target)
    signal.throwIfAborted()
    return use(typeof exported === 'function' ? exported.bind(hookContext(config, scope)) : exported)
  }
  return new Promise<Result>((resolve, reject) => {
    fail = reject
    signal.throwIfAborted()
    signal.addEventListener('abort', abort)
    const write = (text: string): void => void (text.trim() && warn(`${text.trimEnd()} (plugin ${plugin.name})`))
    fenced({write, fail: (error) => fail(error)}, work).then(resolve, reject)
  }).finally(() => {
    signal.removeEventListener('abort', abort)
    fail = (error) => {
      if (errorCode(error) !== 'ABORT_ERR')
        warn(`The plugin ${plugin.name} failed in the background: ${messageOf(error)}`)
    }
  })
}
