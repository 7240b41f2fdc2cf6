import {marked} from 'marked'
import {CcError} from '../../core/errors.js'
import {textOf} from '../../core/messages.js'
import type {SlashCall, SlashOutcome} from '../../engine/commands/index.js'
import {choose} from '../../engine/commands/index.js'

function lastCodeBlock(markdown: string): string | undefined {
  let code: string | undefined
  marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type === 'code') code = token.text
  })
  return code
}

export function copy({words, conversation}: SlashCall): SlashOutcome {
  const wantsCode = words.length > 0 && choose('copy', words, ['code']) === 'code'
  const answer = conversation.session.messages
    .flatMap(({role, content}) => (role === 'assistant' ? textOf(content) : []))
    .findLast((text) => text.trim() !== '')
  if (answer === undefined) throw new CcError('There is no answer to copy yet. Send a prompt first.')
  const clipboard = wantsCode ? lastCodeBlock(answer) : answer
  if (clipboard === undefined) throw new CcError('The last answer has no code block. /copy takes all of it.')
  return {clipboard}
}
