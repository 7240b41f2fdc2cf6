// Replies that end a turn although the work is plainly not over.
import {oneLine} from '../../core/text.js'
import type {Todo} from '../../core/tool.js'

export const MAX_NUDGES = 2

const ACTS =
  'edit|fix|add|update|change|modify|write|create|implement|apply|run|check|read|look|open|search|inspect|examine|start|begin|proceed|continue|make|remove|delete|replace|try|test|verify|investigate|use|call|do|refactor|rename|install'
const INTENT = new RegExp(
  `^(?:(?:ok(?:ay)?|now|next|first|then|so|great|good),? )*(?:I['’]ll|I will|I['’]m going to|I am going to|I need to|let me|let['’]s) (?:(?:now|first|next|also|just|go ahead and) )*(?:${ACTS})\\b`,
  'i',
)
/** Such a sentence offers work, or makes a promise for another day. */
const OFFER = /\b(if|once|when|whenever|unless|after you|from now on|in future|next time|going forward|sure)\b|\?$/i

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

export const EMPTY_REPLY: Stall = {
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

/** What shows that a reply with no tool call stops short. */
export function stallIn({text, todos, mustFinish}: LastReply): Stall | undefined {
  if (text.trim() === '') return EMPTY_REPLY
  const sentence =
    text
      .trimEnd()
      .slice(-400)
      .split(/(?<=[.!?])\s+|\n/)
      .at(-1)
      ?.replaceAll('*', '')
      .trim() ?? ''
  const open = todos.filter(({status}) => status !== 'completed')
  const leadsOn = /[:：]$/.test(sentence)
  const intends = INTENT.test(sentence) && !OFFER.test(sentence)
  if ((intends && (leadsOn || mustFinish)) || (leadsOn && open.length > 0))
    return {
      what: 'announced a step and did not take it',
      advice:
        'You announced a step but made no tool call, so nothing happened. Take it now, or give your final answer.',
    }
  if (!mustFinish || open.length === 0) return undefined
  return {
    what: `stopped with ${open.length} of ${todos.length} todos open`,
    advice: `These todos are still open: ${oneLine(open.map(({content}) => content).join('; '), 600)}. Finish them, then give your final answer. If they are done or not needed, only update the list, and your answer stands.`,
    isAboutTodos: true,
    isDoubt: open.length < todos.length,
  }
}
