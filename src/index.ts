// The library: `import {run, openConversation} from 'cc-agent'`.
import path from 'node:path'
import {fileURLToPath} from 'node:url'
import type {Conversation, ConversationOptions, RunOptions, RunResult} from './library/types.js'

export type * from './library/types.js'

/** This file is built as dist/index.js. */
const packageRoot = (): string => path.join(fileURLToPath(import.meta.url), '..', '..')

/** Does what `cc agent -p` does. A failed run resolves with its result; only wrong usage rejects. */
export async function run(options: RunOptions): Promise<RunResult> {
  return (await import('./library/conversation.js')).run(options, packageRoot())
}

/** Opens a conversation that takes one message after another. Close it when you are done. */
export async function openConversation(options: ConversationOptions = {}): Promise<Conversation> {
  return (await import('./library/conversation.js')).open(options, packageRoot())
}
