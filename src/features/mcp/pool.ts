import {setTimeout as sleep} from 'node:timers/promises'
import type {Project} from '../../config/project.js'
import type {Approval} from '../../core/approver.js'
import type {Channel} from '../../core/events.js'
import type {Facts} from '../../core/extension.js'
import {isSwitchOn} from '../../core/host.js'
import {clip} from '../../core/text.js'
import type {Effect, FileChange, Tool} from '../../core/tool.js'
import {chooseBridge} from './bridges/discovery.js'
import {Editor} from './bridges/editor.js'
import {BRIDGES, type BridgeKind} from './bridges/kinds.js'
import type {Definition} from './config/definition.js'
import {unknownServer} from './config/sources.js'
import {serverLabel} from './names.js'
import {promptsOf, type ServerPrompt} from './prompts.js'
import {Server} from './server.js'
import {resourceTools} from './tools/resources.js'
import {MAX_DESCRIPTION_LENGTH, serverTools} from './tools/server-tools.js'

/** How long a person's prompt waits for a server that is still starting. It waits only once for each. */
const INTERACTIVE_WAIT_MS = 2000

export interface Run {
  mayRead(path: string): boolean
  warn(text: string): void
}

/** The servers of one run, and what they add to it together. */
export class Pool {
  readonly servers: Server[] = []
  private readonly labels = new Set<string>()
  private readonly givenUpOn = new Set<Server>()

  constructor(
    private readonly project: Project,
    definitions: readonly Definition[],
    private readonly run: Run,
    private readonly interactive = false,
  ) {
    for (const definition of definitions) this.add(definition)
  }

  named(name: string): Server {
    const server = this.find(name)
    if (!server) throw unknownServer(name, this.servers)
    return server
  }

  find(name: string): Server | undefined {
    return this.servers.find((server) => server.name === name || server.label === name)
  }

  /** Looks for an editor or device, in place of any earlier one. Finding none is worth a warning only if `forced`. */
  addBridge(kind: BridgeKind, forced: boolean): Server | undefined {
    const choice = chooseBridge(kind, this.project, forced)
    if (!choice && forced) this.run.warn(`No running ${BRIDGES[kind].noun} was found. "cc ${kind} doctor" says why.`)
    if (!choice) return undefined
    const earlier = this.find(kind)
    if (earlier) void this.servers.splice(this.servers.indexOf(earlier), 1)[0]?.close()
    this.labels.delete(kind)
    return this.add(choice.definition)
  }

  async tools(signal?: AbortSignal): Promise<Tool[]> {
    await Promise.all(this.servers.map((server) => this.waitFor(server, signal)))
    const {env} = this.project
    return [...serverTools(this.servers, env), ...resourceTools(this.servers, env)]
  }

  get toolChanges(): number {
    return this.servers.reduce((sum, server) => sum + server.toolChanges, 0)
  }

  prompts(): ServerPrompt[] {
    return this.servers.flatMap(promptsOf)
  }

  /** What each server says about its own use. */
  instructions(): Facts {
    const facts = this.servers.map(({label, instructions}) => [
      `mcp ${label}`,
      instructions && `The MCP server "${label}" says:\n${clip(instructions, MAX_DESCRIPTION_LENGTH).toWellFormed()}`,
    ])
    return Object.fromEntries(facts)
  }

  get sharesEditorContext(): boolean {
    return !this.project.safeMode && isSwitchOn(this.project.env.CC_IDE_CONTEXT, true)
  }

  get reviewsEdits(): boolean {
    return this.editor('openDiff') !== undefined
  }

  async selection(signal: AbortSignal): Promise<string | undefined> {
    const server = this.find('ide')
    if (!server || !this.sharesEditorContext) return undefined
    await this.waitFor(server, signal)
    return this.editor()?.selection(signal)
  }

  async diagnostics(effects: readonly Effect[], signal: AbortSignal): Promise<string | undefined> {
    const files = effects.flatMap((effect) => (effect.kind === 'write' ? effect.path : []))
    if (files.length === 0 || !this.sharesEditorContext) return undefined
    return this.editor('getDiagnostics')?.diagnostics(files, signal)
  }

  async review(change: FileChange, channel: Channel): Promise<Approval | undefined> {
    return this.editor('openDiff')?.review(change, channel)
  }

  async close(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.close()))
  }

  private add(definition: Definition): Server {
    const server = new Server(definition, serverLabel(definition.name, this.labels), this.project, this.run.warn)
    this.servers.push(server)
    return server
  }

  /** The connected editor, if it has the tool that is needed. */
  private editor(tool?: string): Editor | undefined {
    const server = this.find('ide')
    if (server?.status !== 'connected' || (tool && !server.tools.some(({name}) => name === tool))) return undefined
    return new Editor(server, this.project, this.run.mayRead)
  }

  private async waitFor(server: Server, signal?: AbortSignal): Promise<void> {
    if (!this.interactive) return server.settled(signal)
    if (this.givenUpOn.has(server) && server.status === 'pending') return
    await Promise.race([server.settled(signal), sleep(INTERACTIVE_WAIT_MS, undefined, {ref: false})])
    if (server.status !== 'pending' || signal?.aborted || this.givenUpOn.has(server)) return
    this.givenUpOn.add(server)
    this.run.warn(`MCP server "${server.name}" is still starting. Its tools join a later prompt.`)
  }
}
