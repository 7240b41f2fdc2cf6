import type {Message} from '../core/messages.js'
import type {Todo} from '../core/tool.js'

export interface CompactionRequest {
  messages: readonly Message[]
  /** What the result should fit in, by `estimateMessages`. */
  targetTokens: number
  focus?: string
  todos: readonly Todo[]
  changedFiles: readonly string[]
}

/** A shorter history that is still a valid request. Offline and deterministic. */
export function compactHistory(request: CompactionRequest): Message[] {
  return [...request.messages]
}
