import {CcError} from '../../core/errors.js'
import type {ModelRequest, ProviderEvent} from '../../core/provider.js'
import type {Usage} from '../../core/usage.js'
import {type HttpOptions, type HttpResponse, httpRequest, readBody} from '../../platform/http.js'
import type {Endpoint} from './endpoint.js'
import {isErrorBody, isWholeReply} from './error-body.js'
import {brokenReply, connectionFailure, Failure, refusalFailure} from './failures.js'
import type {Offer} from './wires/effort.js'

const MAX_ERROR_BYTES = 64 * 1024
export const MAX_REPLY_BYTES = 256 * 1024 * 1024

export type WireEvent = Extract<ProviderEvent, {type: 'text' | 'thinking' | 'tool_input' | 'reply' | 'notice'}>

/** One format of request and reply. It makes a single attempt, and ends with the reply only if that is whole. */
export interface Wire {
  stream(request: ModelRequest, exchange: Exchange): AsyncIterable<WireEvent>
  /** Which thinking options the format can carry to this model. */
  offer?(model: string): Offer | undefined
  /** For a server that can be asked. */
  contextWindow?(model: string): Promise<number>
}

/** The network side of one attempt. Every wire's HTTP errors are read here, from the server's own words. */
export class Exchange {
  /** The counts that the server has reported so far. */
  usage: Usage | undefined
  lastHeardAt = performance.now()
  /** A plugin's provider puts its own in, to sign a request or send it elsewhere. */
  transport = httpRequest
  private failure: CcError | undefined

  constructor(
    private readonly endpoint: Endpoint,
    private readonly model: string,
    readonly signal: AbortSignal,
  ) {}

  /** As much of `fetch` as the SDKs use for a streamed request. */
  get fetch(): typeof fetch {
    const send = async (url: string, init: HttpOptions): Promise<unknown> => {
      const {status, headers, chunks} = await this.send(url, init)
      return {ok: true, status, url, headers, body: chunks}
    }
    return send as typeof fetch
  }

  get foundNoSuchPath(): boolean {
    const {failure} = this
    if (!(failure instanceof Failure) || failure.kind !== 'rejected') return false
    // LM Studio says so under status 200.
    return [404, 405, 501].includes(failure.details.status ?? 0) || /unexpected endpoint/i.test(failure.what)
  }

  async send(url: string, options: HttpOptions): Promise<HttpResponse & {chunks: AsyncIterable<Buffer>}> {
    this.failure = undefined
    try {
      const response = await this.transport(url, {...options, signal: this.signal})
      this.lastHeardAt = performance.now()
      if (response.ok && !response.headers.get('content-type')?.includes('html'))
        return {...response, chunks: this.listen(response)}
      throw await this.refusalIn(response)
    } catch (error) {
      this.failure = error instanceof CcError ? error : connectionFailure(error, this.endpoint)
      throw this.failure
    }
  }

  /** An error that the server sent inside the stream. */
  refusal(body: unknown): Failure {
    return refusalFailure({body}, this.endpoint, this.model)
  }

  /** What went wrong, from under whatever an SDK wrapped it in. */
  explain(error: unknown): CcError {
    if (error instanceof CcError) return error
    if (this.failure) return this.failure
    const sent = (error as {error?: unknown} | undefined)?.error
    return sent ? this.refusal(sent) : brokenReply('could not be read')
  }

  private async refusalIn({status, headers, body}: HttpResponse): Promise<Failure> {
    const text = String(await readBody(body, MAX_ERROR_BYTES).catch(() => ''))
    const location = status < 400 && headers.get('location')?.replace(/\?.*/, '')
    const page = /^\s*<(!doctype|html)/i.test(text) && `a web page ${/<title>([^<]*)/i.exec(text)?.[1] ?? ''}`
    const said = location ? `it has moved to ${location}` : page || text
    return refusalFailure({status, headers, body: said}, this.endpoint, this.model)
  }

  private async *listen({status, headers, body}: HttpResponse): AsyncIterable<Buffer> {
    const head: Buffer[] = []
    let size = 0
    try {
      for await (const chunk of body) {
        this.lastHeardAt = performance.now()
        size += chunk.length
        if (size > MAX_REPLY_BYTES) break
        if (size <= MAX_ERROR_BYTES) head.push(chunk)
        yield chunk
      }
    } catch {
      // Each wire knows whether it has had the whole reply, however the connection ended.
    }
    if (size > MAX_REPLY_BYTES)
      throw new Failure('rejected', `The reply is over the limit of ${MAX_REPLY_BYTES} bytes.`, 'Check the server.')
    const text = size <= MAX_ERROR_BYTES ? String(Buffer.concat(head)) : ''
    if (isWholeReply(text))
      throw new Failure('rejected', 'The server sent its reply whole, not as a stream.', 'Turn its streaming on.')
    if (!isErrorBody(text)) return
    this.failure = refusalFailure({status, headers, body: text}, this.endpoint, this.model)
    throw this.failure
  }
}
