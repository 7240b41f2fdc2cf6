import {format} from 'node:util'
import type {Command, Interfaces} from '@oclif/core'
import {CcError, errorCode, messageOf, UsageError} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import {describeCommand} from '../handlers/help.js'
import type {SlashCall, SlashOutcome} from '../types.js'

export interface OclifRun {
  command: Command.Loadable
  argv: string[]
  config: Interfaces.Config
  /** One of this package's commands, which is given the live conversation. */
  own: boolean
  /** Its name in the table. */
  name: string
  isPrompt: boolean
}

type ParseInput = {args?: Record<string, object>}

/** An oclif command, with the protected members that the runner needs. */
interface Instance {
  _run(): Promise<unknown>
  parse(input?: ParseInput, argv?: string[]): Promise<unknown>
  jsonEnabled(): boolean
}

type CommandClass = ParseInput & (new (argv: string[], config: Interfaces.Config) => Instance)

/** An instance that writes to `lines` and the channel, and leaves the terminal and stdin to the front end. */
async function instantiate(run: OclifRun, {runtime, channel, table}: SlashCall, lines: string[]): Promise<Instance> {
  const Class = (await run.command.load()) as unknown as CommandClass
  const instance = new Class(run.argv, run.config)
  const parse = instance.parse.bind(instance)
  const warn = (text: string): void => channel.emit({type: 'warning', text})
  return Object.assign(instance, {
    ...(run.own && {live: {runtime, channel, table}}),
    log: (message: unknown = '', ...values: unknown[]) =>
      instance.jsonEnabled() || lines.push(format(message, ...values)),
    logJson: (json: unknown) => lines.push(JSON.stringify(json, null, 2)),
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
    parse(input: ParseInput = Class, argv?: string[]) {
      const args = Object.entries(input.args ?? {}).map(([name, arg]) => [name, {...arg, ignoreStdin: true}])
      return parse({...input, args: Object.fromEntries(args)}, argv)
    },
  })
}

/** What the command logged before it failed is often the explanation, so it is kept. */
function failureOf(error: unknown, name: string, lines: string[]): Error {
  if (error instanceof Halt || (error instanceof Error && error.name === 'AbortError')) return error
  const message = messageOf(error).replace('See more help with --help', `Type /help ${name} for its arguments.`)
  const isUsage = error instanceof UsageError || (error instanceof Error && 'parse' in error)
  return new (isUsage ? UsageError : CcError)([...lines, message].join('\n'))
}

export async function runOclifCommand(run: OclifRun, call: SlashCall): Promise<SlashOutcome> {
  const listed = call.table.find(run.name)
  if (listed && run.argv.length === 1 && run.argv[0] === '--help') return {text: describeCommand(listed)}
  const lines: string[] = []
  const sessionBefore = call.runtime.session.id
  const exitCodeBefore = process.exitCode
  let result: unknown
  let status = 0
  try {
    process.exitCode = undefined
    result = await (await instantiate(run, call, lines))._run()
    status = Number(process.exitCode ?? 0)
  } catch (error) {
    if (errorCode(error) !== 'EEXIT') throw failureOf(error, run.name, lines)
    status = (error as {oclif?: {exit?: number}}).oclif?.exit ?? 0
  } finally {
    process.exitCode = exitCodeBefore
  }
  if (status !== 0)
    throw new CcError(lines.join('\n') || `/${run.name} failed with status ${status}, and gave no reason.`)
  const outcome = {text: lines.join('\n'), conversationChanged: call.runtime.session.id !== sessionBefore}
  if (!run.isPrompt) return outcome
  if (typeof result === 'string' && result.trim() !== '') return {...outcome, prompt: {text: result}}
  if (lines.length > 0) return outcome
  throw new CcError(`/${run.name} returned no prompt. Its run() must return the text to send.`)
}
