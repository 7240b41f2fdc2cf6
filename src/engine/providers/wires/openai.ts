import type {Endpoint} from '../endpoint.js'
import type {Wire} from '../exchange.js'
import {chatWire} from './chat.js'
import {responsesWire} from './responses.js'

/** The Responses API, or Chat Completions on a compatible server that turns out to have only that. */
export function openaiWire(endpoint: Endpoint): Wire {
  const responses = responsesWire(endpoint)
  if (!endpoint.isCustom) return responses
  const chat = chatWire(endpoint)
  let hasOnlyChat = false
  return {
    offer: (model) => (hasOnlyChat ? chat : responses).offer?.(model),
    async *stream(request, exchange) {
      try {
        if (!hasOnlyChat) return yield* responses.stream(request, exchange)
      } catch (error) {
        if (!exchange.foundNoSuchPath) throw error
      }
      yield* chat.stream(request, exchange)
      hasOnlyChat = true
    },
  }
}
