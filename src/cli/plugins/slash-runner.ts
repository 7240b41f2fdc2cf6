import {CcError, messageOf, UsageError} from '../../core/errors.js'
import {Halt} from '../../core/events.js'
import {describeCommand, pointToHelp, type SlashCall, type SlashOutcome} from '../../engine/commands/index.js'
import {promptInputOf} from './conversation-link.js'
import {type CommandRun, Invocation} from './invocation.js'

export interface OclifRun extends Omit<CommandRun, 'label'> {
  /** Its name in the table. */
  name: string
  isPrompt: boolean
}

/** oclif words its parser's errors for a shell. */
function forConversation(message: string, {name, command}: OclifRun): string {
  const mayBeText =
    /^Unexpected argument/.test(message) || (command.strict === false && /^Nonexistent flag/.test(message))
  return message.replace(
    /(?:\n\nNote: .*\nAlternatively, .*)?\nSee more help with --help/,
    () => `\n${pointToHelp(name, mayBeText)}`,
  )
}

async function outcomeOf(run: OclifRun, call: SlashCall): Promise<SlashOutcome> {
  const {conversation, channel} = call
  const label = `/${run.name} (plugin ${run.plugin})`
  const invocation = new Invocation({...run, label}, call)
  const sessionBefore = conversation.session.id
  const {result, status} = await invocation
    .execute()
    .catch((error: unknown) => {
      if (error instanceof Halt || channel.signal.aborted) throw error
      const isUsage = error instanceof UsageError || (error instanceof Error && 'parse' in error)
      // What the command logged before it failed is often the explanation, so it is kept.
      const lines = [invocation.text, `${label}: ${forConversation(messageOf(error), run)}`]
      throw new (isUsage ? UsageError : CcError)(lines.filter(Boolean).join('\n'))
    })
    .finally(() => {
      // The front end reports only the interruption, but what was done before it still matters.
      if (channel.signal.aborted && invocation.text) channel.emit({type: 'notice', text: invocation.text})
    })
  const {link} = invocation
  const text = channel.signal.aborted ? '' : invocation.text
  if (status !== 0) throw new CcError(`${text}\n${label} failed with status ${status}.`.trim())
  const outcome = {text, conversationChanged: conversation.session.id !== sessionBefore}
  const prompt = run.isPrompt ? promptInputOf(result) : undefined
  if (prompt) return {...outcome, prompt}
  if (!run.isPrompt || text || link.outcome) return {...outcome, outcome: link.outcome}
  throw new CcError(`${label} returned no prompt. Its run() must return the text to send.`)
}

export function runOclifCommand(run: OclifRun, call: SlashCall): SlashOutcome | Promise<SlashOutcome> {
  const listed = call.table.find(run.name)
  if (listed && run.argv.length === 1 && run.argv[0] === '--help') return {text: describeCommand(listed)}
  return outcomeOf(run, call)
}
