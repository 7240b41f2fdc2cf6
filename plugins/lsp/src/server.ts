import type {PluginContext} from 'cc-agent/plugin'
import {FileChangeType, type ProtocolConnection} from 'vscode-languageserver-protocol/node'
import {type Connection, connect} from './connection.js'
import type {Definition} from './definitions.js'
import {Documents} from './documents.js'
import {changedFiles} from './files.js'

export interface Session {
  rpc: ProtocolConnection
  documents: Documents
}

/** One running server. Whatever it does, no use of it waits longer than the `timeout` setting. */
export class Server {
  /** Why it is not asked anything for now: it has ended, or is still at work on a question that ran out of time. */
  trouble: string | undefined
  private hasEnded = false
  private hasWarned = false
  private readonly connection: Connection
  private readonly session: Session
  private queue: Promise<unknown>
  private changed = new Map<string, number | undefined>()

  constructor(
    readonly definition: Definition,
    cc: PluginContext,
  ) {
    this.connection = connect(definition, cc)
    const {rpc, ready, ended} = this.connection
    const documents = new Documents(rpc, definition.languages)
    this.session = {rpc, documents}
    const end = (reason: string): void => {
      if (!this.hasEnded) this.trouble = reason
      this.hasEnded = true
    }
    void ended.then(end)
    this.queue = ready.then(
      (capabilities) => {
        documents.canPull ||= Boolean(capabilities.diagnosticProvider)
      },
      (error: Error) => end(`refused to start (${error.message})`),
    )
  }

  /** Runs `work` once the server has caught up with the disk. `editing` is a file whose text `work` gives it.
   * When it rejects, the user has been told why, once. */
  async use<Result>(cc: PluginContext, work: (session: Session) => Promise<Result>, editing?: string): Promise<Result> {
    if (this.trouble) throw this.unavailable(cc, this.trouble)
    const seconds = Number(cc.settings.timeout)
    const result = this.queue.then(async () => {
      if (this.hasEnded) throw new Error(this.trouble)
      await this.catchUp(cc, editing)
      return {value: await work(this.session)}
    })
    this.queue = result.catch(() => {})
    let timer: NodeJS.Timeout | undefined
    const expired = new Promise<string>((resolve) => {
      timer = setTimeout(() => resolve(this.stall(seconds)), seconds * 1000)
    })
    const answer = result.catch((error: Error) => this.trouble ?? `answered with an error (${error.message})`)
    const first = await Promise.race([answer, expired, this.connection.ended])
    clearTimeout(timer)
    if (typeof first === 'string') throw this.unavailable(cc, first)
    return first.value
  }

  /** A server that is only slow, as many are at their start, is used again once it has answered. */
  private stall(seconds: number): string {
    this.trouble ??= `did not answer within ${seconds} s`
    void this.queue.then(() => {
      if (!this.hasEnded) this.trouble = undefined
    })
    return this.trouble
  }

  private async catchUp({projectRoot, env}: PluginContext, editing: string | undefined): Promise<void> {
    const {documents} = this.session
    const [before, now] = [this.changed, await changedFiles(projectRoot, env)]
    this.changed = now
    const files = [...new Set([...before.keys(), ...now.keys()])]
    const differs = (file: string): boolean => before.has(file) !== now.has(file) || before.get(file) !== now.get(file)
    const typeOf = (file: string): FileChangeType => {
      if (now.has(file) && now.get(file) === undefined) return FileChangeType.Deleted
      return before.has(file) ? FileChangeType.Changed : FileChangeType.Created
    }
    await documents.report(files.filter(differs).map((file) => [file, typeOf(file)]))
    await documents.refresh(editing)
  }

  private unavailable(cc: PluginContext, reason: string): Error {
    const text = `The language server ${this.definition.name} ${reason}`
    const advice = reason.startsWith('did not') ? 'Raise plugins.lsp.timeout' : 'Check plugins.lsp.servers'
    if (!this.hasWarned) cc.warn(`${text}, so some edits go unchecked. ${advice}.`)
    this.hasWarned = true
    return new Error(`${text}. Search the files instead.`)
  }
}
