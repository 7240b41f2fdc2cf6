import type {ModelRequest} from '../../../core/provider.js'
import type {Exchange, Wire, WireEvent} from '../exchange.js'
import {Failure} from '../failures.js'

type Send = (request: ModelRequest, exchange: Exchange, withExtra: boolean) => AsyncIterable<WireEvent>

/** Sends a field that only helps, until a server or gateway refuses it by name. */
export function withExtraField(field: string | undefined, send: Send): Wire['stream'] {
  const refusing = new Set<string>()
  return async function* (request, exchange) {
    if (field && !refusing.has(request.model)) {
      try {
        return yield* send(request, exchange, true)
      } catch (error) {
        const failure = exchange.explain(error)
        if (!(failure instanceof Failure) || failure.kind !== 'rejected' || !failure.what.includes(field)) throw error
        refusing.add(request.model)
        yield {type: 'notice', text: `${failure.what} Going on without ${field}.`}
      }
    }
    yield* send(request, exchange, false)
  }
}
