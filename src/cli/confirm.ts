import {saysYes} from '../core/approver.js'
import type {Channel} from '../core/events.js'
import {printable} from '../core/text.js'

/** Whether there is a person to ask: through `channel` inside a conversation, else at the terminal. */
export function canConfirm(channel: Channel | undefined): boolean {
  return channel ? channel.approver !== undefined : process.stdin.isTTY === true && process.stderr.isTTY === true
}

/** Asks for a yes or a no. Anything but yes is no, Ctrl-C and Ctrl-D included. */
export async function confirm(question: string, channel: Channel | undefined): Promise<boolean> {
  const text = printable(question)
  if (channel) return saysYes(channel.approver, text, channel.signal)
  const terminal = (await import('node:readline')).createInterface({input: process.stdin, output: process.stderr})
  const answer = await new Promise<string>((resolve) =>
    terminal.on('close', () => resolve('')).question(`${text} [y/N] `, resolve),
  )
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}
