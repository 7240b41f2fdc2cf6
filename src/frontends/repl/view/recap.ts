import {textOf} from '../../../core/messages.js'
import {clip, plural} from '../../../core/text.js'
import type {Session} from '../../../engine/sessions/index.js'
import type {Scrollback} from './scrollback.js'

const TURNS = 3
const LONGEST_REPLY = 3000

/** Reminds the user where a conversation stands: its last prompts, each with the model's last words. */
export function showRecap(session: Session, scrollback: Scrollback): void {
  const turns: {prompt: string; answer: string}[] = []
  for (const entry of session.branch.entries) {
    if (entry.type !== 'message') continue
    const turn = turns.at(-1)
    if (entry.prompt !== undefined) turns.push({prompt: entry.prompt, answer: ''})
    else if (turn && entry.message.role === 'assistant') turn.answer = textOf(entry.message.content) || turn.answer
  }
  if (turns.length > TURNS) scrollback.notice(`… ${plural(turns.length - TURNS, 'earlier prompt')}; ctrl+o shows all`)
  for (const {prompt, answer} of turns.slice(-TURNS)) {
    scrollback.echo(prompt)
    scrollback.event({type: 'text', text: clip(answer, LONGEST_REPLY)})
    scrollback.rest()
  }
  scrollback.transcript.reset(
    session.branch.entries.flatMap((entry) => (entry.type === 'message' ? entry.message : [])),
  )
}
