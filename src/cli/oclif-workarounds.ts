// Everything that we do to oclif beyond its documented use. The patches to its bundled copy are in
// scripts/patch-oclif.mjs, which also fails the build when what is relied on here has changed.
import {userInfo} from 'node:os'
import path from 'node:path'
import {format} from 'node:util'
import {type Command, type Interfaces, settings} from '@oclif/core'
import {CcError, messageOf} from '../core/errors.js'

/** oclif would run these for every plugin around every command. */
const LIFECYCLE_HOOK = /^(init|prerun|postrun|finally|command_\w+|plugins:\w+)$/

/** oclif takes a link's root as given, and searches for any other. The real type is set after loading. */
export const ROOT_AS_GIVEN = {type: 'link'} as const

/** Without SHELL, oclif asks the user database, which throws for a container's user that it does not list. */
function nameShell(): void {
  try {
    if (process.env.SHELL === undefined) userInfo()
  } catch {
    process.env.SHELL = '/bin/sh'
  }
}

export function turnOffTranspiling(): void {
  settings.enableAutoTranspile = false
}

export function prepareOclif(ccHome: string, pluginsFolder: string): void {
  turnOffTranspiling()
  nameShell()
  // Each plugin's copy of oclif works its folders out again, so only the environment can move them under CC_HOME.
  Object.assign(process.env, {
    CC_DATA_DIR: pluginsFolder,
    CC_CACHE_DIR: path.join(ccHome, 'cache'),
    CC_CONFIG_DIR: path.join(pluginsFolder, 'config'),
  })
}

/** oclif caches the files that it reads and cannot be handed a manifest, so its private reader is replaced. */
export function useManifest(plugin: Interfaces.Plugin, manifest: Interfaces.Manifest): void {
  Object.assign(plugin, {hasManifest: true, commandIDs: Object.keys(manifest.commands), _manifest: () => manifest})
}

/** oclif loads a class for each command, and then calls only its static `run`. */
export function runWith(command: Command.Loadable, run: (argv: string[], config: Interfaces.Config) => unknown): void {
  command.load = async () => ({...command, run}) as unknown as Command.Class
}

export function dropLifecycleHooks(plugin: Interfaces.Plugin): void {
  plugin.hooks = Object.fromEntries(Object.entries(plugin.hooks).filter(([event]) => !LIFECYCLE_HOOK.test(event)))
}

type ParseInput = {args?: Record<string, object>; flags?: Record<string, object>}

/** An oclif command, with the protected members that are needed to run it. */
interface Instance {
  _run(): Promise<unknown>
  parse(input?: ParseInput, argv?: string[]): Promise<unknown>
  jsonEnabled(): boolean
}

type CommandClass = ParseInput & (new (argv: string[], config: Interfaces.Config) => Instance)

export interface Redirection {
  write(text: string): void
  warn(text: string): void
  /** More members for the instance. */
  members: object
}

/** Runs a plugin's command off the terminal. oclif has no streams to set, so the instance's methods are replaced. */
export async function runRedirected(
  {command, argv, config}: {command: Command.Loadable; argv: string[]; config: Interfaces.Config},
  {write, warn, members}: Redirection,
): Promise<unknown> {
  const Class = (await command.load()) as unknown as CommandClass
  const instance = new Class(argv, config)
  const parse = instance.parse.bind(instance)
  Object.assign(instance, members, {
    log: (message: unknown = '', ...values: unknown[]) =>
      instance.jsonEnabled() || write(`${format(message, ...values)}\n`),
    logJson: (json: unknown) => write(`${JSON.stringify(json, null, 2)}\n`),
    logToStderr: (message: unknown = '', ...values: unknown[]) => warn(format(message, ...values)),
    warn(input: string | Error) {
      warn(messageOf(input))
      return input
    },
    error(input: string | Error, {exit = 2}: {exit?: number | false} = {}) {
      if (exit === false) return warn(messageOf(input))
      throw new CcError(messageOf(input))
    },
    // oclif would take a missing argument from stdin, where the user's next lines are.
    parse(input: ParseInput = Class, words?: string[]) {
      const args = Object.entries(input.args ?? {}).map(([name, arg]) => [name, {...arg, ignoreStdin: true}])
      const flags = Object.entries(input.flags ?? {}).map(([name, flag]) => [name, {...flag, allowStdin: false}])
      return parse({...input, args: Object.fromEntries(args), flags: Object.fromEntries(flags)}, words)
    },
  })
  return instance._run()
}
