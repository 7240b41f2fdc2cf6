import type {Message} from '../../core/messages.js'
import type {StoredSession} from '../../engine/sessions/index.js'
import {pathToLast, readEntries} from '../../engine/sessions/index.js'

export interface SessionRecord extends StoredSession {
  cwd?: string
  created?: string
  forked_from?: string
  models: string[]
  messages: Message[]
}

/** A conversation as it was held: with all that compaction shortened, and without what was rewound. */
export function readTranscript({id, file}: StoredSession, warn: (text: string) => void): SessionRecord {
  const entries = readEntries(file, warn)
  const header = entries.find((entry) => entry.type === 'session')
  const messages = pathToLast(entries).flatMap((entry) => (entry.type === 'message' ? entry.message : []))
  const models = messages.flatMap((message) =>
    message.role === 'assistant' ? `${message.provider}/${message.model}` : [],
  )
  const origin = {cwd: header?.cwd, created: header?.time, forked_from: header?.forkedFrom}
  return {id, file, ...origin, models: [...new Set(models)], messages}
}
