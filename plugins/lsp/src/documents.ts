import {EventEmitter, once} from 'node:events'
import path from 'node:path'
import {setTimeout as sleep} from 'node:timers/promises'
import {fileURLToPath, pathToFileURL} from 'node:url'
import {
  type Diagnostic,
  DidChangeTextDocumentNotification,
  DidChangeWatchedFilesNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DocumentDiagnosticRequest,
  FileChangeType,
  type ProtocolConnection,
  PublishDiagnosticsNotification,
  RegistrationRequest,
} from 'vscode-languageserver-protocol/node'
import type {Definition} from './definitions.js'
import {readSource} from './files.js'

export const MAX_OPEN_FILES = 10
/** A server that gives no versions may report in several steps, such as syntax and then types. */
const SETTLE_MS = 400
/** Such a server may also say nothing about a file that was clean and still is. */
const SILENCE_MS = 2000

interface Document {
  text: string
  version: number
  /** What the server last published, and whether that is about this text. */
  published?: Diagnostic[]
  isCurrent: boolean
}

export const uriOf = (file: string): string => pathToFileURL(file).href
export const fileOf = (uri: string): string => (uri.startsWith('file:') ? fileURLToPath(uri) : uri)

/** The files that one server has open, and what it says is wrong in them. */
export class Documents {
  /** Whether the server can be asked for diagnostics. Otherwise it publishes them when it likes. */
  canPull = false
  private givesVersions = false
  private lastVersion = 0
  private readonly open = new Map<string, Document>()
  private readonly news = new EventEmitter()

  constructor(
    private readonly rpc: ProtocolConnection,
    private readonly languages: Definition['languages'],
  ) {
    rpc.onNotification(PublishDiagnosticsNotification.type, ({uri, version, diagnostics}) => {
      const document = this.open.get(fileOf(uri))
      this.givesVersions ||= typeof version === 'number'
      if (!document || (this.givesVersions && version !== document.version)) return
      Object.assign(document, {published: diagnostics, isCurrent: true})
      this.news.emit('news')
    })
    rpc.onRequest(RegistrationRequest.type, ({registrations}) => {
      this.canPull ||= registrations.some(({method}) => method === DocumentDiagnosticRequest.method)
      this.news.emit('news')
    })
  }

  get files(): string[] {
    return [...this.open.keys()]
  }

  /** Gives the server this text for a file. The file that was used longest ago makes room. */
  async show(file: string, text: string): Promise<void> {
    const old = this.open.get(file)
    this.open.delete(file)
    const document = old?.text === text ? old : {...old, text, version: ++this.lastVersion, isCurrent: false}
    this.open.set(file, document)
    if (document === old) return
    const textDocument = {uri: uriOf(file), version: document.version}
    if (old)
      return this.rpc.sendNotification(DidChangeTextDocumentNotification.type, {textDocument, contentChanges: [{text}]})
    const languageId = this.languages[path.extname(file).toLowerCase()] ?? ''
    await this.rpc.sendNotification(DidOpenTextDocumentNotification.type, {
      textDocument: {...textDocument, languageId, text},
    })
    for (const spare of this.files.slice(0, -MAX_OPEN_FILES)) await this.close(spare)
  }

  async close(file: string): Promise<void> {
    if (this.open.delete(file))
      await this.rpc.sendNotification(DidCloseTextDocumentNotification.type, {textDocument: {uri: uriOf(file)}})
  }

  /** Tells the server of files that changed on disk. */
  async report(changes: (readonly [file: string, type: FileChangeType])[]): Promise<void> {
    if (changes.length === 0) return
    const events = changes.map(([file, type]) => ({uri: uriOf(file), type}))
    await this.rpc.sendNotification(DidChangeWatchedFilesNotification.type, {changes: events})
  }

  /** Brings the open files up to date, since a command or an undo may have changed them. */
  async refresh(except?: string): Promise<void> {
    for (const file of this.files.filter((each) => each !== except)) {
      const text = readSource(file)
      if (text !== undefined) await this.show(file, text)
      else await this.close(file).then(() => this.report([[file, FileChangeType.Deleted]]))
    }
  }

  /** The diagnostics of an open file. It waits for as long as the server takes. */
  async diagnose(file: string): Promise<Diagnostic[]> {
    const document = this.open.get(file) as Document
    const mayStaySilent = !this.givesVersions && document.published?.length === 0
    const silence = mayStaySilent ? [sleep(SILENCE_MS, 'silence', {ref: false})] : []
    while (!this.canPull && !document.isCurrent)
      if ((await Promise.race([once(this.news, 'news'), ...silence])) === 'silence') document.isCurrent = true
    if (this.canPull) {
      const report = await this.rpc.sendRequest(DocumentDiagnosticRequest.type, {textDocument: {uri: uriOf(file)}})
      return report.kind === 'full' ? report.items : []
    }
    if (!this.givesVersions) await sleep(SETTLE_MS)
    return document.published ?? []
  }
}
