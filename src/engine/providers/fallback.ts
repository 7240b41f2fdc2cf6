import type {Stream} from './attempt.js'
import {Failure} from './failures.js'

/** Tries the next model when one is busy or unknown, unless it has already begun to answer. */
export function withFallback(stream: Stream, fallbackModels: readonly string[]): Stream {
  const unknown = new Set<string>()
  return async function* (request) {
    const all = [...new Set([request.model, ...fallbackModels])]
    const usable = all.filter((model) => !unknown.has(model))
    const chain = usable.length > 0 ? usable : all
    let busy: Failure | undefined
    for (const [at, model] of chain.entries()) {
      let hasSpoken = false
      try {
        for await (const event of stream({...request, model})) {
          hasSpoken ||= event.type === 'text'
          yield event
        }
        return
      } catch (error) {
        const next = chain[at + 1]
        if (!(error instanceof Failure) || hasSpoken) throw error
        if (error.kind === 'unknown_model') unknown.add(model)
        else if (error.kind !== 'transient') throw error
        if (error.details.isBusy) busy = error
        // A model that is only busy is worth another round, whatever became of the last one.
        if (next === undefined) throw busy ?? error
        const {status} = error.details
        const text = `${error.what} Falling back from ${model} to ${next}.`
        yield {type: 'retry', attempt: at + 1, maxRetries: chain.length - 1, delayMs: 0, status, text, model: next}
      }
    }
  }
}
