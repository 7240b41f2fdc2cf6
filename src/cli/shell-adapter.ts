// `cc name`: runs a registered command in this process.
import {isatty} from 'node:tty'
import type {Interfaces} from '@oclif/core'
import type {AgentEvent} from '../core/events.js'
import {printable} from '../core/text.js'
import {type Command, type CommandContext, contextOf} from '../engine/commands/index.js'
import type {Setup} from '../engine/open.js'
import {bundlesOf} from './plugins/discovery.js'
import {setupOf} from './setup.js'

function emit(event: AgentEvent): void {
  if (event.type === 'warning') process.stderr.write(`warning: ${printable(event.text)}\n`)
  else if (event.type === 'notice') process.stderr.write(`${printable(event.text)}\n`)
}

/** Anything but yes is no, Ctrl-C and Ctrl-D included. */
async function confirm(question: string): Promise<boolean> {
  const terminal = (await import('node:readline')).createInterface({input: process.stdin, output: process.stderr})
  const answer = await new Promise<string>((resolve) =>
    terminal.on('close', () => resolve('')).question(`${printable(question)} [y/N] `, resolve),
  )
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}

async function readStdin(hint: string): Promise<string> {
  if (process.stdin.isTTY) process.stderr.write(`${hint}\n`)
  return (await import('node:stream/consumers')).text(process.stdin)
}

function interruption(): AbortSignal {
  const controller = new AbortController()
  process.once('SIGINT', () => {
    controller.abort()
    process.exit(130)
  })
  return controller.signal
}

function shellContext(words: string[], config: Interfaces.Config, setup: Setup): CommandContext {
  const context: CommandContext = contextOf({
    words,
    typed: undefined,
    conversation: undefined,
    channel: {signal: new AbortController().signal, approver: undefined, emit},
    setup,
    projectOptions: {cwd: process.cwd(), bundles: bundlesOf(config)},
    isTerminal: process.stdout.isTTY === true,
    commands: (project = context.openProject()) => setup.registry.openCommands({project, warn: () => {}}),
    log: (text) => void process.stdout.write(`${text}\n`),
    shellSide: async (options) => (await import('./shell-side.js')).shellSide(options),
    canConfirm: isatty(0) && isatty(2),
    confirm,
    readStdin,
    interruption,
  })
  return context
}

/** Loads the commands of one feature only, the one that the manifest names. */
export async function runInShell(
  {id, feature: owner}: Record<string, unknown> & {id: string},
  words: string[],
  config: Interfaces.Config,
): Promise<void> {
  const setup = setupOf(config)
  const commands = (await setup.registry.features.find(({name}) => name === owner)?.commands?.())?.default ?? []
  const command = commands.find(({name, shell}) => name === id.replaceAll(':', ' ') && shell !== false) as Command
  const context = shellContext(words, config, setup)
  const result = await command.run(context)
  if (typeof result === 'number') process.exitCode = result
  else if (result?.text) context.log(printable(result.text))
}
