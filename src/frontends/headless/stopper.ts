import {constants} from 'node:os'
import {formatDuration} from '../../core/duration.js'
import {Halt} from '../../core/events.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export const timedOut = (timeoutMs: number): Halt =>
  new Halt(
    'timeout',
    `Stopped at the time limit of ${formatDuration(timeoutMs)}. Raise --timeout, or go on with --continue.`,
  )

/** Everything that ends an unattended run from outside: a signal, the time limit, or a reader that went away. */
export class Stopper {
  private readonly controller = new AbortController()
  private signalExitCode: number | undefined
  private stopExitCode: number | undefined
  pipeClosed = false

  /** `advice` tells whoever sent a signal how to go on. */
  constructor(timeoutMs?: number, advice = 'The session is saved: go on with --continue.') {
    for (const name of SIGNALS)
      process.on(name, () => {
        // Whoever signals twice does not want to wait for the result.
        if (this.signalExitCode !== undefined) process.exit(this.signalExitCode)
        this.signalExitCode = 128 + constants.signals[name]
        this.stop(new Halt('interrupted', `Interrupted by ${name}. ${advice}`.trim()))
      })
    process.stderr.on('error', () => {})
    process.stdout.on('error', () => {
      this.pipeClosed = true
      this.stop(new Halt('interrupted', 'The output was closed.'))
    })
    if (timeoutMs === undefined) return
    setTimeout(() => this.stop(timedOut(timeoutMs)), timeoutMs).unref()
  }

  get signal(): AbortSignal {
    return this.controller.signal
  }

  stop(reason: Halt, exitCode?: number): void {
    this.stopExitCode ??= exitCode
    this.controller.abort(reason)
  }

  exitCode(otherwise: number): number {
    return this.signalExitCode ?? this.stopExitCode ?? otherwise
  }
}
