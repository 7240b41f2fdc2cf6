import type {Config} from '@oclif/core'
import {normalizeArgv} from '@oclif/core/help'
import {helpAddition, run} from '@oclif/core/run'
import {errorCode, messageOf} from '../core/errors.js'
import {valueAt} from '../core/json.js'
import {printable} from '../core/text.js'
import {dropLifecycleHooks, runWith} from './oclif-workarounds.js'
import {pluginProblems, pluginsOf} from './plugins/discovery.js'

/** These list the plugins' problems themselves. */
const REPORTS_PROBLEMS = /^(doctor|slash:list|plugins)(:|$)/

/** Our commands have no class for oclif to load: the manifest names the feature that registers each. */
function attachOwnCommands(config: Config): void {
  for (const command of config.plugins.get(config.name)?.commands ?? []) {
    // oclif keeps a copy of the command under each alias.
    const copies = [...command.aliases, ...command.hiddenAliases].flatMap((alias) => config.findCommand(alias) ?? [])
    for (const each of [command, ...copies.filter(({pluginName}) => pluginName === config.name)])
      runWith(each, async (words) => (await import('./shell-adapter.js')).runInShell(command, words, config))
  }
}

/** Runs a command line so that only the plugin whose command it is has a say in it. */
export async function runWithPlugins(argv: string[], config: Config): Promise<void> {
  attachOwnCommands(config)
  const [id = '', ...rest] = normalizeArgv(config, argv)
  const command = helpAddition(argv, config) ? undefined : config.findCommand(id)
  const owner = pluginsOf(config).find(({name}) => name === command?.pluginName)
  for (const plugin of pluginsOf(config)) if (plugin !== owner) dropLifecycleHooks(plugin)
  if (!REPORTS_PROBLEMS.test(id))
    for (const problem of pluginProblems(config)) process.stderr.write(`warning: ${printable(problem)}\n`)
  if (id !== '' && !['-h', '--help', '--version'].includes(id) && !config.findCommand(id) && !config.findTopic(id))
    throw (await import('./unknown-command.js')).unknownSubcommand(id, config)
  // oclif's run() would load the whole config again first.
  if (command?.pluginName === config.name) return config.runCommand(id, rest, command)
  if (!owner) return void (await run(argv, config))

  if (owner.origin === 'installed' || owner.origin === 'linked')
    (await import('./plugins/shell-context.js')).refuseIfSwitchedOff(owner.name, config)
  // Opening the project costs time, and a fault in its settings should stop only the commands that read them.
  const usesContext = command && (command.tool || owner.parts.settings.length > 0)
  const close = usesContext
    ? await (await import('./plugins/shell-context.js')).provideContext(command, config)
    : undefined
  const result = await run(argv, config)
    .finally(close)
    .catch((error: unknown) => {
      if (errorCode(error) === 'EEXIT') throw error
      const named = new Error(`${id.replaceAll(':', ' ')} (plugin ${owner.name}): ${messageOf(error)}`)
      throw Object.assign(named, {oclif: valueAt(error, 'oclif'), stack: (error as Error | undefined)?.stack})
    })
  // With no conversation to send it to, a prompt is printed, ready for `| cc agent -p`.
  const prompt = valueAt(result, 'text') ?? result
  if (valueAt(command?.slash, 'kind') === 'prompt' && typeof prompt === 'string' && !argv.includes('--json'))
    process.stdout.write(`${process.stdout.isTTY ? printable(prompt) : prompt}\n`)
}
