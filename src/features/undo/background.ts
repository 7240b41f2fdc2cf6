import {oneLine} from '../../core/text.js'
import type {Conversation} from '../../engine/conversation.js'
import {shellsOf} from '../shell/index.js'

/** Kills the background commands that were started from a time on, waits until they are gone, and names them. */
export async function endBackgroundCommands(conversation: Conversation, since = 0): Promise<string[]> {
  const service = conversation.use(shellsOf)
  const running = service.running().filter(({startedAt}) => startedAt >= since)
  const {signal} = new AbortController()
  await Promise.all(running.map(async ({id}) => (await service.open()).check({id, kill: true}, signal)))
  return running.map(({id, command}) => `${id} (${oneLine(command)})`)
}
