// Short-lived keys from `apiKeyHelper`.
import type {Project} from '../../config/project.js'
import {ProviderError} from '../../core/provider.js'
import {oneLine} from '../../core/text.js'
import {runProcess} from '../../platform/process.js'
import type {Stream} from './attempt.js'
import type {Endpoint, HelperCommand} from './endpoint.js'

const DEFAULT_LIFE_MS = 5 * 60_000
const TIMEOUT_MS = 60_000

async function runHelper({command, source}: HelperCommand, project: Project, signal: AbortSignal): Promise<string> {
  const options = {cwd: project.workspace.projectRoot, env: project.env, timeoutMs: TIMEOUT_MS, maxBytes: 64 * 1024}
  const {code, stdout, stderr, timedOut} = await runProcess('/bin/sh', ['-c', command], {...options, signal})
  signal.throwIfAborted()
  const key = new TextDecoder().decode(stdout).trim()
  if (code === 0 && /^[\x21-\x7e]+$/.test(key)) return key
  // What it printed is never shown, as a key may be in it.
  const printed = key === '' ? 'printed nothing' : 'printed more than a key'
  const ended = timedOut ? `gave no key in ${TIMEOUT_MS / 1000} s` : code === 0 ? printed : `exited with ${code}`
  const said = oneLine(key ? String(stderr).replaceAll(key, '****') : String(stderr), 300)
  throw new ProviderError(
    'auth',
    `The ${source} ${ended}${said && ` (${said})`}. Run it yourself: it must print the key alone, and exit with 0.`,
  )
}

/** Keeps an endpoint's key fresh. */
export class KeyHelper {
  private expiresAt = 0
  /** Sub-agents that find the key stale at the same moment run the command once. */
  private queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly helper: HelperCommand,
    private readonly endpoint: Endpoint,
    private readonly project: Project,
    private readonly onKey: (key: string) => void,
  ) {}

  /** One attempt with a fresh key, and one more with a new key if the server answers 401. */
  async *attempt(stream: Stream, request: Parameters<Stream>[0]): ReturnType<Stream> {
    await this.refresh(request.signal)
    const sent = this.endpoint.key
    try {
      return yield* stream(request)
    } catch (error) {
      if (!(error instanceof ProviderError) || error.details.status !== 401) throw error
    }
    if (this.endpoint.key === sent) this.expiresAt = 0
    await this.refresh(request.signal)
    yield* stream(request)
  }

  private refresh(signal: AbortSignal): Promise<void> {
    const turn = this.queue.then(async () => {
      if (Date.now() < this.expiresAt) return
      const value = await runHelper(this.helper, this.project, signal)
      if (value !== this.endpoint.key?.value) this.onKey(value)
      this.endpoint.key = {value, source: this.helper.source}
      const life = Number.parseInt(this.project.env.CLAUDE_CODE_API_KEY_HELPER_TTL_MS ?? '', 10)
      this.expiresAt = Date.now() + (life >= 0 ? life : DEFAULT_LIFE_MS)
    })
    this.queue = turn.catch(() => {})
    return turn
  }
}
