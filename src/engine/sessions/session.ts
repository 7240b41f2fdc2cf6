import path from 'node:path'
import {type Entry, type EntryBody, SESSION_FORMAT} from '../../core/entries.js'
import {newId, shortId} from '../../core/ids.js'
import type {Message} from '../../core/messages.js'
import {OUTCOME} from '../../core/run-record.js'
import type {ToolState} from '../../core/tool.js'
import {currentBranch, findGitRoot, mainWorkTree} from '../../platform/git.js'
import {Branch, pathToLast} from './branch.js'
import {readEntries} from './log-reader.js'
import {LogWriter} from './log-writer.js'
import {markLatest, type SessionStore, type StoredSession, subAgentFolder} from './store.js'

export type SessionHeader = Extract<Entry, {type: 'session'}>
export type PromptEntry = Extract<Entry, {type: 'message'}> & {prompt: string}
type Origin = Pick<SessionHeader, 'cwd' | 'forkedFrom' | 'clearedFrom'>

const isOutcome = (entry: Entry): boolean => entry.type === 'state' && entry.key === OUTCOME

function entryOf(body: EntryBody, parent: string | null): Entry {
  const {type, ...fields} = body
  return {type, id: shortId(), parent, time: new Date().toISOString(), ...fields} as Entry
}

export function headerOf(sessionId: string, origin: Origin): Entry {
  const root = findGitRoot(origin.cwd)
  return entryOf(
    {
      type: 'session',
      version: SESSION_FORMAT,
      sessionId,
      ...origin,
      repository: root && mainWorkTree(root),
      gitBranch: root && currentBranch(root),
    },
    null,
  )
}

/** A conversation and its append-only log. The file is made with the first entry, so an unused session leaves none. */
export class Session {
  readonly id: string
  readonly file: string
  readonly state: ToolState
  private readonly writer: LogWriter
  private current: Branch
  private unsaved: Entry[]
  private becomesLatest: boolean
  private isSaved = true

  private constructor(
    stored: StoredSession,
    private readonly all: Entry[],
    {isNew = false, isSubAgent = false, writer = new LogWriter(stored.file)} = {},
  ) {
    this.id = stored.id
    this.file = stored.file
    this.writer = writer
    this.unsaved = isNew ? [...all] : []
    this.becomesLatest = !isSubAgent
    this.current = new Branch(pathToLast(all))
    this.state = {
      seenFiles: new Map(),
      get: <Value>(key: string) => this.current.state.get(key) as Value | undefined,
      set: (key, value) => void this.append({type: 'state', key, value}),
    }
  }

  static create(store: SessionStore, origin: Origin, id = newId()): Session {
    return new Session(store.at(id), [headerOf(id, origin)], {isNew: true})
  }

  /** For reading only: it takes no lock. */
  static read(stored: StoredSession, warn: (text: string) => void): Session {
    return new Session(stored, readEntries(stored.file, warn))
  }

  /** For writing: a session that another process holds is refused. */
  static open(stored: StoredSession, warn: (text: string) => void): Session {
    const writer = new LogWriter(stored.file)
    writer.lock()
    try {
      return new Session(stored, readEntries(stored.file, warn), {writer})
    } catch (error) {
      writer.close()
      throw error
    }
  }

  /** Every entry, those of abandoned branches included. */
  get entries(): readonly Entry[] {
    return this.all
  }

  /** The path that the conversation is on. */
  get branch(): Branch {
    return this.current
  }

  get header(): SessionHeader | undefined {
    return this.all[0]?.type === 'session' ? this.all[0] : undefined
  }

  /** What the next request would hold. */
  get messages(): readonly Message[] {
    return this.current.history.messages
  }

  /** The prompts that started the turns of this branch, oldest first. */
  get prompts(): PromptEntry[] {
    return this.current.entries.filter(
      (entry): entry is PromptEntry => entry.type === 'message' && entry.prompt !== undefined,
    )
  }

  append(body: EntryBody): Entry {
    const entry = this.save(entryOf(body, this.all.at(-1)?.id ?? null))
    this.current.add(entry)
    return entry
  }

  /** Goes back to just before an entry of this branch. What came after stays in the log. */
  rewindTo(entryId: string): void {
    const index = this.current.entries.findIndex(({id}) => id === entryId)
    this.save(entryOf({type: 'rewind'}, this.current.entries[index - 1]?.id ?? null))
    this.current = new Branch(pathToLast(this.all))
  }

  /** A new session that begins with this branch. Usage, denials and outcomes stay with the session that they happened in. */
  fork(store: SessionStore, cwd: string, id = newId()): Session {
    const entries = [headerOf(id, {cwd, forkedFrom: this.id})]
    for (const entry of this.current.entries)
      if (!['session', 'usage', 'denial', 'rewind'].includes(entry.type) && !isOutcome(entry))
        entries.push({...entry, parent: entries.at(-1)?.id ?? null})
    return this.passOn(new Session(store.at(id), entries, {isNew: true}))
  }

  /** An empty conversation for a sub-agent, logged beside this one. */
  forSubAgent(cwd: string): Session {
    const id = newId()
    const file = path.join(subAgentFolder(this.file), `agent-${id}.jsonl`)
    const session = new Session({id, file}, [headerOf(id, {cwd})], {isNew: true, isSubAgent: true})
    session.maskWith(this.writer.mask)
    return this.passOn(session)
  }

  /** From now on nothing is written, here or by a session that follows from this one. */
  keepInMemory(): void {
    this.isSaved = false
  }

  /** Has a session that follows from this one saved only if this one is. */
  passOn(next: Session): Session {
    next.isSaved &&= this.isSaved
    return next
  }

  /** Keeps secrets out of the log from now on. The conversation in memory is not changed. */
  maskWith(mask: (line: string) => string): void {
    this.writer.mask = mask
  }

  close(): void {
    this.writer.close()
  }

  private save(entry: Entry): Entry {
    if (!this.isSaved) {
      this.all.push(entry)
      return entry
    }
    if (this.writer.isRemoved) {
      this.writer.close()
      this.unsaved = [...this.all]
    }
    this.writer.write([...this.unsaved, entry])
    this.unsaved = []
    this.all.push(entry)
    if (this.becomesLatest) markLatest(this)
    this.becomesLatest = false
    return entry
  }
}
