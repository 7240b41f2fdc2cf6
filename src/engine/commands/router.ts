import type {CommandTable, SlashOutcome} from '../../core/commands.js'
import type {Channel} from '../../core/events.js'
import type {PromptInput} from '../../core/prompt-input.js'
import {shortcutOf} from '../../core/slash-line.js'
import type {ToolOutput} from '../../core/tool.js'

/** What a user sent. Only `typed` is read for commands and `@path`; `piped` is text. */
export interface Line extends Pick<PromptInput, 'images' | 'imageData' | 'reminders' | 'references' | 'dragged'> {
  typed: string
  piped?: string
  /** As in the REPL, `! command` runs in the shell and `# note` is remembered. */
  shortcuts?: boolean
}

/** What a line came to. For plain text, that is only a prompt. */
export interface Routed extends SlashOutcome {
  shellOutput?: ToolOutput
}

export interface Routes {
  commands(): Promise<CommandTable>
  runShell(command: string): Promise<ToolOutput>
  remember(note: string): Promise<string>
}

const joined = (...parts: (string | undefined)[]): string => parts.filter((part) => part?.trim()).join('\n\n')

/** Sends a line where it belongs: to the shell, the notes, a command or the model. */
export async function route(line: Line, routes: Routes, channel: Channel): Promise<Routed> {
  const {typed, piped, shortcuts, references = typed, ...attached} = line
  const shortcut = shortcuts ? shortcutOf(typed) : undefined
  if (shortcut === 'note') return {text: await routes.remember(typed.slice(1))}
  if (shortcut === 'shell') {
    const command = typed.slice(1).trim()
    if (command === '') return {text: 'Type a command after the !, as in: ! git status'}
    return {shellOutput: await routes.runShell(command)}
  }
  const table = typed.trimStart().startsWith('/') ? await routes.commands() : undefined
  if (!table?.isCommand(typed)) return {prompt: {...attached, text: joined(typed, piped), references}}

  const result = await table.run(typed, channel, piped)
  const {prompt} = result
  if (!prompt) return result
  const reminders = [...(prompt.reminders ?? []), ...(attached.reminders ?? [])]
  return {...result, prompt: {...attached, ...prompt, reminders, text: joined(prompt.text, piped)}}
}
