import type {AgentEvent, Channel} from '../core/events.js'
import {withoutKeys} from './providers/secrets.js'

type StreamedEvent = Extract<AgentEvent, {type: 'text' | 'thinking'}>

/** The length of the longest end of `text` that one of the keys begins with. */
function partialKeyLength(text: string, keys: readonly string[]): number {
  const longest = Math.max(...keys.map(({length}) => length))
  for (let at = Math.max(0, text.length - longest + 1); at < text.length; at++)
    if (keys.some((key) => key.startsWith(text.slice(at)))) return text.length - at
  return 0
}

/** Keeps API keys out of what a conversation stores and shows, which may end up in CI logs and comments. */
export class KeyMask {
  constructor(private readonly keys: () => readonly string[]) {}

  /** A copy of plain data, with the keys masked in every string. */
  hide<Value>(value: Value): Value {
    const keys = this.keys()
    const walk = (each: unknown): unknown => {
      if (typeof each === 'string') return withoutKeys(each, keys)
      if (Array.isArray(each)) return each.map(walk)
      if (each === null || typeof each !== 'object' || Object.getPrototypeOf(each) !== Object.prototype) return each
      return Object.fromEntries(Object.entries(each).map(([name, item]) => [withoutKeys(name, keys), walk(item)]))
    }
    return keys.length === 0 ? value : (walk(value) as Value)
  }

  /** Runs work with its events and result masked. Streamed text that may be the start of a key waits for the rest. */
  async around<Result>(outer: Channel, work: (channel: Channel) => Promise<Result>): Promise<Result> {
    const held = new Map<string | undefined, StreamedEvent>()
    const release = (agent: string | undefined): void => {
      const event = held.get(agent)
      held.delete(agent)
      if (event) outer.emit(event)
    }
    const emit = (event: AgentEvent): void => {
      const agent = event.subAgent?.callId
      if (held.get(agent)?.type !== event.type) release(agent)
      if ((event.type !== 'text' && event.type !== 'thinking') || this.keys().length === 0) {
        outer.emit(this.hide(event))
        return
      }
      const text = this.hide((held.get(agent)?.text ?? '') + event.text)
      const shown = text.length - partialKeyLength(text, this.keys())
      if (shown < text.length) held.set(agent, {...event, text: text.slice(shown)})
      else held.delete(agent)
      if (shown > 0) outer.emit({...event, text: text.slice(0, shown)})
    }
    try {
      return this.hide(await work({...outer, emit}))
    } catch (error) {
      if (error instanceof Error && this.hide(error.message) !== error.message) error.message = this.hide(error.message)
      throw error
    } finally {
      for (const agent of [...held.keys()]) release(agent)
    }
  }
}
