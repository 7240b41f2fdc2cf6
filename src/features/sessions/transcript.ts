import path from 'node:path'
import type {Entry} from '../../core/entries.js'
import type {Message} from '../../core/messages.js'
import type {StoredSession} from '../../engine/sessions/index.js'
import {pathToLast, readEntries, subAgentFolder} from '../../engine/sessions/index.js'
import {listFolder} from '../../platform/files.js'

export interface SessionRecord extends StoredSession {
  cwd?: string
  created?: string
  forked_from?: string
  models: string[]
  messages: Message[]
}

/** A conversation as it was held: with all that compaction shortened, and without what was rewound. */
export function transcriptOf({id, file}: StoredSession, entries: readonly Entry[]): SessionRecord {
  const header = entries.find((entry) => entry.type === 'session')
  const messages = pathToLast(entries).flatMap((entry) => (entry.type === 'message' ? entry.message : []))
  const models = messages.flatMap((message) =>
    message.role === 'assistant' ? `${message.provider}/${message.model}` : [],
  )
  const origin = {cwd: header?.cwd, created: header?.time, forked_from: header?.forkedFrom}
  return {id, file, ...origin, models: [...new Set(models)], messages}
}

/** The logs of a session's sub-agents, oldest first. */
export function subAgentLogs({file}: StoredSession, warn: (text: string) => void): Entry[][] {
  const folder = subAgentFolder(file)
  return listFolder(folder)
    .filter((each) => each.isFile() && each.name.endsWith('.jsonl'))
    .map(({name}) => readEntries(path.join(folder, name), warn))
    .sort(([a], [b]) => Date.parse(a?.time ?? '') - Date.parse(b?.time ?? ''))
}
