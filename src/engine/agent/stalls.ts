// Replies that end a turn although the work is plainly not over.
import {oneLine, plural} from '../../core/text.js'
import type {Todo} from '../../core/tool.js'

export const MAX_NUDGES = 2

const ACTS =
  'edit|fix|add|update|change|modify|write|create|implement|apply|run|check|read|look|open|search|inspect|examine|start|begin|proceed|continue|make|remove|delete|replace|try|test|verify|investigate|use|call|do|refactor|rename|install|take a|have a|see (?:what|if|whether|how|why|where|which)|find|rewrite|explore|review|confirm|debug|rerun|re-run|build|move|insert|patch|correct|adjust|view|list|grep|dig|figure out|double-check'
const INTENT = new RegExp(
  `(?:^|, so )(?:(?:ok(?:ay)?|alright|now|next|first|then|so|great|good|perfect|finally)[,:]? )*(?:(?:I|we)(?:['’]ll| will)|I['’]m going to|I am going to|I need to|let me|let['’]s) (?:(?:now|first|next|also|just|quickly|go ahead and) )*(?:${ACTS})\\b`,
  'i',
)
const UNDER_WAY =
  /^(?:now )?(?:editing|fixing|running|checking|reading|updating|applying|writing|searching)\b.*(?:\.\.\.|…)$/i
/** Such a sentence offers work, or makes a promise for another day. */
const OFFER =
  /\b(if(?= you| that| it helps)|(?<!(check|see|verify|test) )if|once|when|whenever|unless|after you|from now on|in future|next time|going forward|(['’]ll|will) (make|be) sure)\b|\?$/i
/** What a local model leaves in a reply that says nothing: its thoughts, and its template's markers. */
const NOT_SAID = /^\s*<think>.*?(<\/think>|$)|<\|\w+\|>|<\/s>|<end_of_turn>/gs
/** Before a code block, these promise an act. "Let me write a query:" may well be the answer. */
const CHANGES = /\b(edit|fix|update|change|modify|apply|run|replace|patch|check)\b/i
const LAST_CODE_BLOCK = /\n```[^\n]*\n(?:(?!\n```).)*\n```$/s

export interface Stall {
  /** For the user: what the model did. */
  what: string
  /** For the model: what to do about it. */
  advice: string
  /** It may be harmless, so it is raised once and fails nothing. */
  isDoubt?: boolean
  /** The list may only be out of date, in which case the reply stands. */
  isAboutTodos?: boolean
}

const EMPTY_REPLY: Stall = {
  what: 'sent an empty reply',
  advice: 'Your reply was empty. Go on with the task, or if it is done, say what you did.',
}

export const UNCLEAR_CALL: Stall = {
  what: 'wrote a tool call as text',
  advice:
    'Your reply holds a tool call written as text, so nothing ran. Make the call through the tool interface, with valid JSON arguments. If it was only an example, give your answer again and say so.',
}

export function repeatedCall(name: string): Stall {
  return {
    what: `repeated the same ${name} call with the same result`,
    advice: `You have repeated this ${name} call with the same result, and nothing has changed. Read the result and take another approach. If you are waiting for something, sleep between the checks.`,
  }
}

export interface LastReply {
  text: string
  /** The list, if it was written during this prompt. */
  todos: readonly Todo[]
  /** Nobody will answer, and the reply is not meant to be a plan. */
  mustFinish: boolean
}

export const saidIn = (reply: string): string => reply.replace(NOT_SAID, '').trim()

function lastSentenceOf(text: string): string {
  const sentences = text
    .trimEnd()
    .slice(-400)
    .split(/(?<=[.!?])\s+|\n/)
  return (sentences.at(-1) ?? '').replaceAll('*', '').trim()
}

const announces = (sentence: string): boolean =>
  (INTENT.test(sentence) || UNDER_WAY.test(sentence)) && !OFFER.test(sentence)

/** What shows that a reply with no tool call stops short. */
export function stallIn({text, todos, mustFinish}: LastReply): Stall | undefined {
  const said = saidIn(text)
  if (/^[.…\s]*$/.test(said)) return EMPTY_REPLY
  const sentence = lastSentenceOf(said)
  const open = todos.filter(({status}) => status !== 'completed')
  const leadsOn = /[:：]$/.test(sentence)
  const intends = announces(sentence)
  if ((intends && (leadsOn || mustFinish)) || (leadsOn && (mustFinish || open.length > 0)))
    return {
      what: 'announced a step and did not take it',
      advice:
        'You announced a step but made no tool call, so nothing happened. Take it now, or give your final answer.',
    }
  if (!mustFinish) return undefined
  const lead = lastSentenceOf(said.replace(LAST_CODE_BLOCK, ''))
  if (announces(lead) && CHANGES.test(lead))
    return {
      what: 'showed a change or a command and did not carry it out',
      advice:
        'A code block in a reply changes nothing and runs nothing. Use the tools, or if showing it was the task, give your answer again without announcing a step.',
    }
  if (open.length === 0) return undefined
  return {
    what: `stopped with ${open.length} of ${plural(todos.length, 'todo')} open`,
    advice: `These todos are still open: ${oneLine(open.map(({content}) => content).join('; '), 600)}. Finish them, then give your final answer. If they are done or not needed, only update the list, and your answer stands.`,
    isAboutTodos: true,
    isDoubt: open.length < todos.length,
  }
}
