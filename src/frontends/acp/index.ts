import {Readable, Writable} from 'node:stream'
import * as acp from '@agentclientprotocol/sdk'
import {messageOf, UsageError} from '../../core/errors.js'
import type {Host} from '../../core/host.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Setup} from '../../engine/open.js'
import {Stopper} from '../headless/stopper.js'
import {mcpConfigOf} from './input.js'
import {checkFolder, listSessions} from './listing.js'
import {EditorSession} from './session.js'

export interface AcpOptions {
  setup: Setup
  run: RunOptions
}

const INVALID_PARAMS = -32602
const INTERNAL_ERROR = -32603

/** The SDK would show the editor "Internal error" in place of our own words. */
function explained<Context, Result>(handle: (context: Context) => Result | Promise<Result>) {
  return async (context: Context): Promise<Result> => {
    try {
      return await handle(context)
    } catch (error) {
      throw new acp.RequestError(error instanceof UsageError ? INVALID_PARAMS : INTERNAL_ERROR, messageOf(error))
    }
  }
}

/** The conversations that one editor has open. */
class Sessions {
  private readonly open = new Map<string, EditorSession>()

  constructor(private readonly options: AcpOptions) {}

  get(id: string): EditorSession {
    const session = this.open.get(id)
    if (!session) throw new UsageError(`No session "${id}" is open. Start a new one, or load it first.`)
    return session
  }

  cancel(id: string): void {
    this.open.get(id)?.cancel()
  }

  async start(request: acp.NewSessionRequest, client: acp.AgentContext, resume?: string): Promise<EditorSession> {
    const {cwd, additionalDirectories = [], mcpServers} = request
    checkFolder(cwd)
    // A session with no message is not on disk yet, so closing it would leave nothing to load.
    const current = resume === undefined ? undefined : this.open.get(resume)
    if (current?.isEmpty) return current
    if (resume !== undefined) await this.close(resume)
    const {run} = this.options
    const addDirs = [...(run.addDirs ?? []), ...additionalDirectories]
    const mcpConfig = [...(run.mcpConfig ?? []), ...mcpConfigOf(mcpServers)]
    const session = await EditorSession.open({...this.options, run: {...run, cwd, addDirs, mcpConfig, resume}}, client)
    this.open.set(session.id, session)
    // An editor drops updates for a session that it has not been told of yet.
    setImmediate(() => session.announceCommands())
    return session
  }

  async close(id: string): Promise<void> {
    const session = this.open.get(id)
    this.open.delete(id)
    await session?.close()
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.open.keys()].map((id) => this.close(id)))
  }
}

function agentOf(sessions: Sessions, host: Host): acp.AgentApp {
  return acp
    .agent({name: 'cc'})
    .onRequest('initialize', () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentInfo: {name: 'cc-agent', title: 'cc', version: host.version},
      authMethods: [],
      agentCapabilities: {
        loadSession: true,
        promptCapabilities: {image: true, embeddedContext: true},
        mcpCapabilities: {http: true, sse: true},
        sessionCapabilities: {list: {}, close: {}, additionalDirectories: {}},
      },
    }))
    .onRequest(
      'session/new',
      explained(async ({params, client}) => {
        const {id, modes} = await sessions.start(params, client)
        return {sessionId: id, modes}
      }),
    )
    .onRequest(
      'session/load',
      explained(async ({params, client}) => {
        const session = await sessions.start(params, client, params.sessionId)
        session.replay()
        return {modes: session.modes}
      }),
    )
    .onRequest(
      'session/list',
      explained(({params}) => listSessions(host, params)),
    )
    .onRequest(
      'session/prompt',
      explained(({params, signal}) => sessions.get(params.sessionId).prompt(params.prompt, signal)),
    )
    .onRequest(
      'session/set_mode',
      explained(({params}) => sessions.get(params.sessionId).setMode(params.modeId)),
    )
    .onRequest(
      'session/close',
      explained(({params}) => sessions.close(params.sessionId)),
    )
    .onNotification('session/cancel', ({params}) => sessions.cancel(params.sessionId))
}

/** Serves the Agent Client Protocol on stdin and stdout until the editor leaves. Resolves with the exit code. */
export async function serveAcp(options: AcpOptions): Promise<number> {
  const stopper = new Stopper()
  const sessions = new Sessions(options)
  const stream = acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream)
  const connection = agentOf(sessions, options.setup.host).connect(stream)
  stopper.signal.addEventListener('abort', () => connection.close())
  await connection.closed
  await sessions.closeAll()
  return stopper.exitCode(0)
}
