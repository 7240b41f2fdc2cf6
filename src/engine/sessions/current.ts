import type {Project} from '../../config/project.js'
import {type Channel, Halt} from '../../core/events.js'
import type {HookEvent, HookOutcome, HookSession, SessionEndReason, SessionSource} from '../../core/hooks.js'
import {reminderBlock} from '../../core/messages.js'
import type {Mode} from '../../core/permissions.js'
import type {Hook} from '../hooks/config.js'
import {hooksOfFile} from '../hooks/frontmatter.js'
import type {Hooks} from '../hooks/runner.js'
import {Session} from './session.js'
import {SessionStore} from './store.js'

/** The key in the session's state of the skills and macros whose hooks are in force. */
const HOOK_FILES = 'hookFiles'

export type HookChannel = Pick<Channel, 'signal' | 'emit'>

export interface CurrentSessionParts {
  project: Project
  hooks: Hooks
  /** What hooks are told besides the session. */
  describe(): {mode: Mode; model: string}
  hideKeys(text: string): string
  warn(text: string): void
}

/** The session that a conversation is in now, and the hooks that run in its name. */
export class CurrentSession {
  /** The source of a SessionStart event that is still to be sent. */
  private unannounced: SessionSource | undefined
  /** What the SessionStart hooks said, until a prompt takes it. */
  private start: HookOutcome | undefined
  /** The hooks of the skills and macros that this session has used, by file. */
  private readonly adopted = new Map<string, readonly Hook[]>()

  constructor(
    private readonly parts: CurrentSessionParts,
    private current: Session,
    source: SessionSource,
  ) {
    this.enter(current, source)
  }

  get session(): Session {
    return this.current
  }

  get store(): SessionStore {
    const {host, workspace} = this.parts.project
    return new SessionStore(host.places, workspace)
  }

  adoptHooks(file: string, hooks: readonly Hook[]): void {
    this.adopted.set(file, hooks)
    const files = this.hookFiles()
    if (hooks.length > 0 && !files.includes(file)) this.session.state.set(HOOK_FILES, [...files, file])
  }

  async runHook(
    event: HookEvent,
    channel: HookChannel,
    {hooks: own = [], agent}: {hooks?: readonly Hook[]; agent?: HookSession['agent']} = {},
  ): Promise<HookOutcome> {
    const {id: sessionId, file: transcriptPath} = this.session
    const {project, hooks, describe, warn} = this.parts
    for (const file of event.name === 'SessionEnd' ? [] : this.hookFiles())
      if (!this.adopted.has(file)) this.adopted.set(file, hooksOfFile(file, project, warn))
    const added = [...own, ...[...this.adopted.values()].flat()]
    const outcome = await hooks.run(event, {sessionId, transcriptPath, agent, ...describe()}, channel.signal, added)
    for (const text of outcome.warnings) channel.emit({type: 'warning', text})
    return outcome
  }

  /** Runs the SessionStart hooks, once for each session. */
  async announce(channel: HookChannel): Promise<void> {
    const source = this.unannounced
    this.unannounced = undefined
    if (source) this.start = await this.runHook({name: 'SessionStart', source}, channel)
  }

  /** The context from the SessionStart hooks. Whoever sends it on empties the list. */
  async startContext(channel: HookChannel): Promise<string[]> {
    await this.announce(channel)
    const {halt, context = []} = this.start ?? {}
    if (halt !== undefined) throw new Halt('error', `A SessionStart hook stopped the session: ${halt}`)
    return context
  }

  /** Lets SessionStart hooks put back what a compaction may have dropped. */
  async announceCompaction(channel: HookChannel): Promise<void> {
    const {context} = await this.runHook({name: 'SessionStart', source: 'compact'}, channel)
    const content = context.map((text) => reminderBlock('hook', text))
    if (content.length > 0) this.session.append({type: 'message', message: {role: 'user', content}})
  }

  async clear(): Promise<void> {
    const {entries, id, header} = this.session
    const clearedFrom = entries.length > 1 ? id : header?.clearedFrom
    await this.switchTo(Session.create(this.store, {cwd: this.parts.project.workspace.cwd, clearedFrom}), 'clear')
  }

  /** Goes on in a copy, and leaves the session as it is. */
  fork(): Promise<void> {
    return this.switchTo(this.session.fork(this.store, this.parts.project.workspace.cwd), 'fork')
  }

  async resume(idPrefix: string): Promise<void> {
    if (!this.session.id.startsWith(idPrefix))
      await this.switchTo(Session.open(this.store.find(idPrefix), this.parts.warn), 'resume')
  }

  async end(reason: SessionEndReason): Promise<void> {
    const channel: HookChannel = {
      signal: new AbortController().signal,
      emit: (event) => event.type === 'warning' && this.parts.warn(event.text),
    }
    try {
      if (!this.unannounced) await this.runHook({name: 'SessionEnd', reason}, channel)
    } finally {
      this.session.close()
    }
  }

  private hookFiles(): string[] {
    return this.session.state.get<string[]>(HOOK_FILES) ?? []
  }

  private async switchTo(session: Session, source: 'clear' | 'resume' | 'fork'): Promise<void> {
    await this.end(source === 'fork' ? 'resume' : source)
    this.enter(this.session.passOn(session), source)
  }

  private enter(session: Session, source: SessionSource): void {
    session.maskWith(this.parts.hideKeys)
    this.current = session
    this.unannounced = source
    this.start = undefined
    if (source !== 'fork') this.adopted.clear()
  }
}
