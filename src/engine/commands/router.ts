import type {Channel, Outcome} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import type {Runtime} from '../conversation.js'
import type {SlashTable} from './types.js'

/** Only `typed` is read for slash commands and `@path`; `piped` is text. */
export interface Request extends Pick<PromptInput, 'images' | 'imageData' | 'reminders'> {
  typed: string
  piped?: string
}

const joined = (...parts: (string | undefined)[]): string => parts.filter((part) => part?.trim()).join('\n\n')

/** What a request comes to: a prompt to send, or the outcome of a command. `isLocal` if no model had a part in it. */
export async function workOf(
  {typed, piped, ...extras}: Request,
  {runtime, channel, table}: {runtime: Runtime; channel: Channel; table(): Promise<SlashTable>},
): Promise<PromptInput | (Outcome & {isLocal?: true})> {
  const commands = typed.trimStart().startsWith('/') ? await table() : undefined
  if (!commands?.isCommand(typed)) return {...extras, text: joined(typed, piped), references: typed}

  const {text = '', prompt, outcome} = await commands.run(typed, runtime, channel)
  if (outcome) return {...outcome, text: text || outcome.text}
  if (!prompt) return {ending: 'success', text, isLocal: true}
  if (text) channel.emit({type: 'notice', text})
  const reminders = [...(prompt.reminders ?? []), ...(extras.reminders ?? [])]
  return {...extras, ...prompt, reminders, text: joined(prompt.text, piped)}
}
