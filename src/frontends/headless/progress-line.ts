import type {AgentEvent} from '../../core/events.js'
import {oneLine, printable} from '../../core/text.js'
import {type TraceLevel, trace} from './trace.js'

const CLEAR_LINE = '\r\x1b[2K'

/** Traces events on stderr. In a terminal the latest progress stands on the last line, redrawn in place. */
export class ProgressLine {
  private readonly isDrawn = process.stderr.isTTY === true && process.env.TERM !== 'dumb'
  private text = ''

  constructor(private readonly level: TraceLevel) {}

  event(event: AgentEvent): void {
    if (event.type === 'progress') this.show(event.text)
    else this.above(() => trace(event, this.level))
  }

  /** Lets `write` print whole lines. */
  above(write: () => void): void {
    const {text} = this
    this.show('')
    write()
    this.show(text)
  }

  show(text: string): void {
    if (!this.isDrawn || text === this.text) return
    this.text = text
    process.stderr.write(CLEAR_LINE + printable(oneLine(text, Math.max(20, process.stderr.columns - 1))))
  }
}
