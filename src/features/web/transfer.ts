import {pipeline} from 'node:stream'
import zlib from 'node:zlib'
import {formatDuration} from '../../core/duration.js'
import {CcError, messageOf} from '../../core/errors.js'
import {type HttpResponse, readBody} from '../../platform/http.js'

export const MAX_BODY_BYTES = 2 * 1024 * 1024

/** A body as text, in the character set that its header names. Some servers compress it though nobody asked. */
export async function textOfBody({headers, body}: HttpResponse): Promise<{text: string; isCut: boolean}> {
  const packing = headers.get('content-encoding')?.toLowerCase() ?? ''
  const unpacker = packing === 'br' ? zlib.createBrotliDecompress() : /gzip|deflate/.test(packing) && zlib.createUnzip()
  const bytes = await readBody(unpacker ? pipeline(body, unpacker, () => {}) : body, MAX_BODY_BYTES + 1)
  const charset = /charset="?([\w-]+)/i.exec(headers.get('content-type') ?? '')?.[1]
  return {
    text: new TextDecoder(charset).decode(bytes.subarray(0, MAX_BODY_BYTES)),
    isCut: bytes.length > MAX_BODY_BYTES,
  }
}

/** Gives network work a time limit, and its failures words that name `what` was being reached. */
export async function withinTime<Result>(
  what: string,
  ms: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const timeout = AbortSignal.timeout(ms)
  try {
    return await work(AbortSignal.any([outer, timeout]))
  } catch (error) {
    if (error instanceof CcError || outer.aborted) throw error
    const cause = error instanceof AggregateError ? error.errors[0] : error
    const why = timeout.aborted ? `no whole answer came within ${formatDuration(ms)}` : messageOf(cause)
    throw new CcError(`${what} could not be read: ${why}. Try again later, or use another source.`)
  }
}
