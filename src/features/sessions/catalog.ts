import fs from 'node:fs'
import {messageOf, UsageError} from '../../core/errors.js'
import {LogWriter, readEntries, receiptFile, type StoredSession, subAgentFolder} from '../../engine/sessions/index.js'
import {writeAtomically} from '../../platform/files.js'

export interface SessionSummary {
  id: string
  /** The first prompt, as typed. */
  title: string
  prompts: number
  cwd?: string
}

/** A log that cannot be read is still listed, so that it can be deleted. */
export function summarizeSession({id, file}: StoredSession, warn: (text: string) => void = () => {}): SessionSummary {
  try {
    const entries = readEntries(file, warn)
    const prompts = entries.flatMap((entry) => (entry.type === 'message' && entry.prompt) || [])
    const cwd = entries.find((entry) => entry.type === 'session')?.cwd
    return {id, title: prompts[0] ?? '(no prompt)', prompts: prompts.length, cwd}
  } catch (error) {
    warn(messageOf(error))
    return {id, title: '(cannot be read)', prompts: 0}
  }
}

/** Money that was spent stays spent, so the header and the usage outlive the conversation. */
function keepReceipt(file: string): void {
  try {
    const kept = readEntries(file, () => {}).filter(({type}) => type === 'session' || type === 'usage')
    if (kept.some(({type}) => type === 'usage'))
      writeAtomically(receiptFile(file), kept.map((entry) => `${JSON.stringify(entry)}\n`).join(''))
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
    for (const each of [subAgentFolder(file), file]) fs.rmSync(each, {recursive: true, force: true})
  } finally {
    writer.close()
  }
}
