import type {ModelRequest} from '../../core/provider.js'
import {NO_USAGE, promptTokens, type Usage} from '../../core/usage.js'
import {estimateBytes, estimateRequest} from '../context/tokens.js'

/**
 * What a reply that broke off was probably billed, or undefined if the server's own counts can stand. Servers count
 * the output at a reply's end, so until then they have reported one token or nothing.
 */
export function estimateBroken(
  request: ModelRequest,
  reported: Usage | undefined,
  heardBytes: number,
): Usage | undefined {
  const output = estimateBytes(heardBytes)
  const known = reported ?? NO_USAGE
  if (output <= known.output * 2) return undefined
  return {...known, input: promptTokens(known) > 0 ? known.input : estimateRequest(request), output}
}
