import type {Progress, RequestOptions} from '@modelcontextprotocol/client'
import type {Question} from '../../core/approver.js'
import {oneLine} from '../../core/text.js'
import type {ToolContext} from '../../core/tool.js'

export const LONGEST_TIMER_MS = 2 ** 31 - 1

/** The tool call that a request is made for. */
export interface Caller extends Pick<ToolContext, 'callId' | 'approver' | 'emit'> {
  /** Adds a line to the result that the model gets. */
  note(text: string): void
}

/** One request while it is under way: its time limit, its progress, and the server's questions. */
export class Exchange {
  private readonly expiry = new AbortController()
  private readonly ended = new AbortController()
  private timer: NodeJS.Timeout | undefined
  private openQuestions = 0
  private showsProgress = false

  constructor(
    private readonly server: string,
    private readonly timeoutMs: number,
    private readonly signal: AbortSignal,
    readonly caller: Caller | undefined,
  ) {
    this.startClock()
  }

  get options(): RequestOptions {
    return {
      signal: AbortSignal.any([this.signal, this.expiry.signal]),
      // The SDK's own clock cannot be stopped while a person thinks.
      timeout: LONGEST_TIMER_MS,
      onprogress: this.caller && ((progress) => this.show(progress)),
    }
  }

  get hasTimedOut(): boolean {
    return this.expiry.signal.aborted
  }

  /** Empty if there is nobody to ask, or if the question is withdrawn. */
  async ask(question: Question, withdrawn: AbortSignal): Promise<string[]> {
    const approver = this.caller?.approver
    if (!approver) return []
    const signal = AbortSignal.any([this.signal, this.ended.signal, withdrawn])
    clearTimeout(this.timer)
    this.openQuestions++
    try {
      return await approver.ask(question, signal)
    } catch (error) {
      if (signal.aborted) return []
      throw error
    } finally {
      if (--this.openQuestions === 0 && !this.ended.signal.aborted) this.startClock()
    }
  }

  end(): void {
    clearTimeout(this.timer)
    this.ended.abort()
    if (this.showsProgress) this.caller?.emit({type: 'progress', text: ''})
  }

  private startClock(): void {
    this.timer = setTimeout(() => this.expiry.abort(), this.timeoutMs)
  }

  private show({progress, total, message}: Progress): void {
    const amount = total ? `${Math.round((100 * progress) / total)}%` : message ? '' : String(progress)
    const text = oneLine(`${this.server}: ${[amount, message].filter(Boolean).join(' ')}`, 200)
    this.showsProgress = true
    this.caller?.emit({type: 'progress', text, callId: this.caller.callId})
  }
}
