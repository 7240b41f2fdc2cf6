import {constants} from 'node:os'
import {setTimeout as sleep} from 'node:timers/promises'
import {Halt} from '../../core/events.js'

/** Work that ignores being stopped is not waited for longer. */
const GRACE_MS = 3000

/** The decision to leave, from a key, a command, a signal or a terminal that is gone. */
export class Ending {
  code = 0
  private readonly controller = new AbortController()
  readonly signal = this.controller.signal
  readonly reached = new Promise((resolve) => this.signal.addEventListener('abort', resolve))

  /** `stopsWork` may take a SIGINT as meant for the work that is running. */
  constructor(stopsWork: () => boolean = () => false) {
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const)
      process.on(name, () => {
        const code = 128 + constants.signals[name]
        // Whoever signals twice does not want to wait.
        if (this.signal.aborted && name !== 'SIGHUP') process.exit(code)
        if (name !== 'SIGINT' || !stopsWork()) this.exit(code)
      })
    for (const stream of [process.stdin, process.stdout, process.stderr]) stream.on('error', () => this.exit(1))
  }

  exit(code = 0): void {
    if (this.signal.aborted) return
    this.code = code
    this.controller.abort(new Halt('interrupted', 'Interrupted.'))
  }

  /** Waits for work to end, but only for a moment once it is time to leave. */
  async settle(work: Promise<unknown>): Promise<void> {
    await Promise.race([work, this.reached.then(() => sleep(GRACE_MS))])
  }
}
