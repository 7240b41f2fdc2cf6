// Sends spans in batches. The library's exporters read the process's variables and cannot be cut short at an exit.
import http from 'node:http'
import https from 'node:https'
import {setTimeout as sleep} from 'node:timers/promises'
import {gzipSync} from 'node:zlib'
import {JsonTraceSerializer, ProtobufTraceSerializer} from '@opentelemetry/otlp-transformer'
import type {Span} from './spans.js'
import type {Destination} from './variables.js'

const BATCH_SIZE = 128
const BATCH_DELAY_MS = 2000
const CLOSE_WAIT_MS = 1500
const SILENT_CLOSE_WAIT_MS = 50
const RETRY_DELAYS_MS = [200, 800]
const BUSY = [429, 502, 503, 504]

/** Kept for the whole process, so that the tasks of a batch do not each wait for a collector that is dead. */
const silentCollectors = new Set<string>()

export class Exporter {
  private queue: Span[] = []
  private timer: NodeJS.Timeout | undefined
  private readonly sending = new Set<Promise<void>>()
  private readonly closing = new AbortController()

  constructor(
    private readonly destination: Destination,
    private readonly warn: (text: string) => void,
  ) {}

  add(span: Span): void {
    if (this.queue.push(span) >= BATCH_SIZE) this.flush()
    else this.timer ??= setTimeout(() => this.flush(), BATCH_DELAY_MS).unref()
  }

  async close(): Promise<void> {
    const {href} = this.destination.url
    this.flush()
    const giveUp = (): void => {
      silentCollectors.add(href)
      this.closing.abort()
    }
    const timer = setTimeout(giveUp, silentCollectors.has(href) ? SILENT_CLOSE_WAIT_MS : CLOSE_WAIT_MS)
    await Promise.all(this.sending)
    clearTimeout(timer)
  }

  private flush(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    if (this.queue.length === 0) return
    const sent: Promise<void> = this.send(this.queue)
      .catch(({name, code, message}: NodeJS.ErrnoException) => {
        const cause = name === 'AbortError' ? 'it did not answer in time' : (code ?? message)
        const {origin} = this.destination.url
        this.warn(`Some spans did not reach ${origin}: ${cause}. Check the collector and the OTEL_* variables.`)
      })
      .finally(() => this.sending.delete(sent))
    this.sending.add(sent)
    this.queue = []
  }

  private async send(spans: Span[]): Promise<void> {
    const {url, isJson, isCompressed, timeoutMs} = this.destination
    const bytes = (isJson ? JsonTraceSerializer : ProtobufTraceSerializer).serializeRequest(spans) ?? new Uint8Array()
    const body = isCompressed ? gzipSync(bytes) : bytes
    const signal = AbortSignal.any([this.closing.signal, AbortSignal.timeout(timeoutMs)])
    let status = await this.post(body, signal)
    for (const delayMs of RETRY_DELAYS_MS) {
      if (!BUSY.includes(status) || silentCollectors.has(url.href)) break
      await sleep(delayMs, undefined, {signal})
      status = await this.post(body, signal)
    }
    if (BUSY.includes(status)) silentCollectors.add(url.href)
    else silentCollectors.delete(url.href)
    if (status >= 300) throw new Error(`it answered HTTP ${status}`)
  }

  /** Resolves with the status. Only the headers are awaited, and no connection is kept to hold the process open. */
  private post(body: Uint8Array, signal: AbortSignal): Promise<number> {
    const {url, isJson, isCompressed, tls} = this.destination
    const headers = {
      ...this.destination.headers,
      'content-type': isJson ? 'application/json' : 'application/x-protobuf',
      ...(isCompressed && {'content-encoding': 'gzip'}),
    }
    return new Promise((resolve, reject) => {
      const {request} = url.protocol === 'https:' ? https : http
      request(url, {method: 'POST', headers, signal, agent: false, ...tls}, (response) => {
        resolve(response.statusCode ?? 0)
        response.destroy()
      })
        .on('error', reject)
        .end(body)
    })
  }
}
