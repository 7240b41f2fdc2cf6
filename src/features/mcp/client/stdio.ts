import {type ChildProcessWithoutNullStreams, spawn} from 'node:child_process'
import {once} from 'node:events'
import {setTimeout as sleep} from 'node:timers/promises'
import type {JSONRPCMessage, Transport} from '@modelcontextprotocol/client'
import {errorCode, messageOf} from '../../../core/errors.js'
import type {Env} from '../../../core/host.js'
import {oneLine} from '../../../core/text.js'
import {statOf} from '../../../platform/files.js'
import {Reaper} from '../../../platform/reaper.js'
import type {StdioEndpoint} from '../config/definition.js'
import {MAX_MESSAGE_BYTES, parseMessage} from './message.js'

/** What a program needs to run and reach the network. Keys are given only by the server's own `env`. */
const INHERITED =
  /^(HOME|USER|LOGNAME|PATH|SHELL|TERM|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|DISPLAY|WAYLAND_DISPLAY|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE)$/i
const STDERR_KEPT = 2000
const EOF_GRACE_MS = 200
const DRAIN_MS = 200

/**
 * The SDK's stdio transport signals only the process that it started, so the real server behind `npx` or `sh -c`
 * survives it, and it drops stray output silently. This one owns a process group, and says why it ended.
 */
export class StdioTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  /** Why the process is gone, once it is. */
  ending: string | undefined
  private child: ChildProcessWithoutNullStreams | undefined
  private reaper: Reaper | undefined
  private ended: Promise<unknown> = Promise.resolve()
  private partialLine = ''
  private stderrTail = ''

  constructor(
    private readonly endpoint: StdioEndpoint & {cwd: string},
    private readonly inherited: Env,
    private readonly onRubbish: (line: string) => void,
  ) {}

  async start(): Promise<void> {
    const {command, args, cwd} = this.endpoint
    if (!statOf(cwd)?.isDirectory()) throw new Error(`its folder ${cwd} does not exist`)
    const kept = Object.entries(this.inherited).filter(([name]) => INHERITED.test(name))
    const child = spawn(command, args, {cwd, env: {...Object.fromEntries(kept), ...this.endpoint.env}, detached: true})
    if (child.pid === undefined) {
      const [error] = await once(child, 'error')
      throw new Error(errorCode(error) === 'ENOENT' ? `the command "${command}" was not found` : messageOf(error))
    }
    this.child = child
    this.reaper = new Reaper()
    this.reaper.watch(child.pid)
    this.ended = this.watch(child)
    child.stdin.on('error', () => {})
    child.stdout.setEncoding('utf8').on('data', (text: string) => this.receive(text))
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-STDERR_KEPT)
    })
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin.write(`${JSON.stringify(message)}\n`)
  }

  async close(): Promise<void> {
    this.child?.stdin.end()
    await Promise.race([this.ended, sleep(EOF_GRACE_MS, undefined, {ref: false})])
    await this.reaper?.close()
    await this.ended
  }

  private async watch(child: ChildProcessWithoutNullStreams): Promise<void> {
    const drained = once(child, 'close')
    const [code, signal] = await once(child, 'exit')
    this.child = undefined
    void this.reaper?.close()
    await Promise.race([drained, sleep(DRAIN_MS, undefined, {ref: false})])
    const lines = this.stderrTail.trim().split('\n')
    const said = oneLine(lines.findLast((line) => /error\b/i.test(line)) ?? lines.at(-1) ?? '', 300)
    this.ending ??= `it ${signal ? `was ended by ${signal}` : `exited with code ${code}`}${said && ` (${said})`}`
    this.onclose?.()
  }

  private receive(text: string): void {
    if (this.ending) return
    const lines = text.split('\n')
    lines[0] = this.partialLine + lines[0]
    this.partialLine = lines.pop() ?? ''
    for (const line of lines) {
      const message = parseMessage(line)
      if (message) this.onmessage?.(message)
      else if (line.trim()) this.onRubbish(line)
    }
    if (this.partialLine.length <= MAX_MESSAGE_BYTES) return
    this.ending = `it sent a message over the limit of ${MAX_MESSAGE_BYTES} bytes`
    this.partialLine = ''
    void this.close()
  }
}
