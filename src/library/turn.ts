import type {AgentEvent, RunResult, Turn} from './types.js'

/** Starts some work, and keeps its events so that a loop which begins late misses none. */
export function startTurn(work: (emit: (event: AgentEvent) => void) => Promise<RunResult>): Turn {
  const events: AgentEvent[] = []
  const sleepers: (() => void)[] = []
  let isOver = false
  const wake = (): void => {
    for (const sleeper of sleepers.splice(0)) sleeper()
  }
  const result = work((event) => {
    events.push(event)
    wake()
  })
  const end = (): void => {
    isOver = true
    wake()
  }
  result.then(end, end)
  return Object.assign(result, {
    async *[Symbol.asyncIterator]() {
      for (let next = 0; next < events.length || !isOver; ) {
        const event = events[next]
        if (!event) await new Promise<void>((resolve) => sleepers.push(resolve))
        else {
          next++
          yield event
        }
      }
      await result
    },
  })
}
