import fs from 'node:fs'
import path from 'node:path'
import type {Entry} from '../../core/entries.js'
import {messageOf, UsageError} from '../../core/errors.js'
import {textOf} from '../../core/messages.js'
import type {RunRecord} from '../../core/run-record.js'
import type {Pricer} from '../../core/usage.js'
import {
  LogWriter,
  readEntries,
  receiptFile,
  type StoredSession,
  searchIndexFile,
  subAgentFolder,
} from '../../engine/sessions/index.js'
import {writeAtomically} from '../../platform/files.js'
import {lastRun} from './runs.js'

export interface SessionSummary {
  id: string
  /** The first prompt, as typed. */
  title: string
  prompts: number
  cwd?: string
  /** What /rename gave it. */
  name?: string
  /** The git branch that it began on. */
  branch?: string
  lastReply?: string
  paid: Extract<Entry, {type: 'usage'}>[]
  /** How its last run ended. */
  run?: RunRecord
}

/** The key of a session's name in its state. */
export const SESSION_NAME = 'name'

/** Null if a request has no price. */
export async function costOf({paid}: SessionSummary, price: Pricer): Promise<number | null> {
  let total = 0
  for (const entry of paid) {
    const cost = await price(entry, new Date(entry.time))
    if (cost === undefined) return null
    total += cost
  }
  return total
}

export function summarize(id: string, entries: readonly Entry[]): SessionSummary {
  const prompts = entries.flatMap((entry) => (entry.type === 'message' && entry.prompt) || [])
  const header = entries.find((entry) => entry.type === 'session')
  const name = entries
    .flatMap((entry) => (entry.type === 'state' && entry.key === SESSION_NAME ? [entry.value] : []))
    .at(-1)
  const reply = entries.findLast((entry) => entry.type === 'message' && entry.message.role === 'assistant')
  const paid = entries.filter((entry) => entry.type === 'usage')
  // On CI's detached HEAD, only the labels know the branch.
  const branch = header?.gitBranch ?? paid[0]?.labels?.branch
  return {
    id,
    title: prompts[0] ?? '(no prompt)',
    prompts: prompts.length,
    cwd: header?.cwd,
    name: typeof name === 'string' ? name : undefined,
    branch: typeof branch === 'string' ? branch : undefined,
    lastReply: reply?.type === 'message' ? textOf(reply.message.content) : undefined,
    paid,
    run: lastRun(entries),
  }
}

/** A log that cannot be read is still listed, so that it can be deleted. */
export function summarizeSession({id, file}: StoredSession, warn: (text: string) => void = () => {}): SessionSummary {
  try {
    return summarize(id, readEntries(file, warn))
  } catch (error) {
    warn(messageOf(error))
    return {id, title: '(cannot be read)', prompts: 0, paid: []}
  }
}

export const logTextOf = (entries: readonly Entry[]): string =>
  entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')

/** Money that was spent stays spent, so the header and the usage outlive the conversation. */
function keepReceipt(file: string): void {
  try {
    const kept = readEntries(file, () => {}).filter(({type}) => type === 'session' || type === 'usage')
    if (kept.some(({type}) => type === 'usage')) writeAtomically(receiptFile(file), logTextOf(kept))
  } catch (error) {
    // A log in a newer format can still be deleted.
    if (!(error instanceof UsageError)) throw error
  }
}

/** Removes a log and those of its sub-agents. A session that a process holds is refused. */
export function deleteSession({file}: StoredSession): void {
  const writer = new LogWriter(file)
  writer.lock()
  try {
    keepReceipt(file)
    // The search index holds the session's words.
    for (const each of [searchIndexFile(path.dirname(file)), subAgentFolder(file), file])
      fs.rmSync(each, {recursive: true, force: true})
  } finally {
    writer.close()
  }
}
