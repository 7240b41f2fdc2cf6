import type {PromptInput} from '../../core/prompt-input.js'

interface Waiting {
  input: PromptInput
  settle(isDelivered: boolean): void
}

/** Holds the messages that the user sends during a turn, until the agent can be given them. */
export class Steering {
  private waiting: Waiting[] = []
  private arrived = new AbortController()
  private isOpen = false

  /** Aborted while a message is waiting. */
  get arrival(): AbortSignal {
    return this.arrived.signal
  }

  /** Resolves with false if no turn is running, if it ends first, or if `withdrawal` takes the message back. */
  add(input: PromptInput, withdrawal?: AbortSignal): Promise<boolean> {
    if (!this.isOpen || withdrawal?.aborted) return Promise.resolve(false)
    return new Promise((settle) => {
      const message = {input, settle}
      this.waiting.push(message)
      this.arrived.abort()
      withdrawal?.addEventListener('abort', () => this.remove([message], false), {once: true})
    })
  }

  take(): PromptInput[] {
    const taken = this.waiting
    this.remove(taken, true)
    return taken.map(({input}) => input)
  }

  /** Accepts messages for as long as `turn` runs. */
  async during<Result>(turn: () => Promise<Result>): Promise<Result> {
    this.isOpen = true
    try {
      return await turn()
    } finally {
      this.isOpen = false
      this.remove(this.waiting, false)
    }
  }

  private remove(messages: readonly Waiting[], isDelivered: boolean): void {
    this.waiting = this.waiting.filter((message) => !messages.includes(message))
    if (this.waiting.length === 0 && this.arrival.aborted) this.arrived = new AbortController()
    for (const {settle} of messages) settle(isDelivered)
  }
}
