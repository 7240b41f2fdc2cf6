import {CcError, UsageError} from '../../core/errors.js'
import type {Channel} from '../../core/events.js'
import {isJsonObject} from '../../core/json.js'
import {jsonIn} from '../../core/json-reply.js'
import {textOf} from '../../core/messages.js'
import {clip, oneLine} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {BOUND_GOAL, describeGoal, type Goal, Goals, MAX_GOAL_TEXT_LENGTH, NOTES_SHOWN} from './goals.js'

const QUESTION =
  'Judge how far this goal has come, counting only what this conversation shows to be done. Call no tool. Reply with only ' +
  'JSON: {"progress": 0 to 100, "done": [numbers of the key results that are met], "note": "one sentence on what changed and what is left"}'

/** Has the model rate the bound goal, and stores that. Closing a goal is left to the user. */
export async function assessGoal(conversation: Conversation, channel: Channel): Promise<Goal> {
  const id = conversation.session.state.get<string | null>(BOUND_GOAL)
  if (!id) throw new UsageError('This conversation works toward no goal. Type "/goal use", or pass --goal.')
  const goals = new Goals(conversation.project)
  const goal = goals.find(id)
  const {message} = await conversation.askAside(
    'goal assessment',
    `${QUESTION}\n\n${describeGoal(goal, NOTES_SHOWN)}`,
    channel,
  )
  const reply = textOf(message.content)
  const read = jsonIn(reply)
  const {progress, done, note} = isJsonObject(read) ? read : {progress: undefined, done: [], note: ''}
  if (typeof progress !== 'number' || progress < 0 || progress > 100)
    throw new CcError(`The model gave no progress from 0 to 100, so ${id} is unchanged. It said: ${oneLine(reply)}`)
  const text = typeof note === 'string' ? clip(note.trim(), MAX_GOAL_TEXT_LENGTH) : ''
  return goals.update(id, {
    progress: Math.round(progress),
    done: [done]
      .flat()
      .filter((number): number is number => typeof number === 'number' && number - 1 in goal.keyResults),
    note: text === '' ? undefined : {by: 'model', text},
  })
}
