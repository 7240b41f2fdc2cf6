import type {Conversation} from '../../engine/conversation.js'
import type {Feature} from '../../engine/registry.js'

export {endBackgroundCommands} from './background.js'

/** A model that has not replied yet has read no file, so a first prompt loads nothing. */
async function restoreFact(conversation: Conversation): Promise<string | undefined> {
  const reply = conversation.session.entries.find(
    (entry) => entry.type === 'message' && entry.message.role === 'assistant',
  )
  return reply && (await import('./restore-fact.js')).describeRestores(conversation.project, reply.time)
}

export const undo: Feature = {
  name: 'undo',
  commands: () => import('./commands.js'),
  join: (conversation) => ({
    facts: async () => ({restore: await restoreFact(conversation)}),
    close: () => conversation.checkpoints.close(),
  }),
}
