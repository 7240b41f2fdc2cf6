import type {Channel} from '../../core/events.js'

export interface ShellSideOptions {
  timeoutMs: number | undefined
  /** How much of the agent's work is traced on stderr. */
  level: 'essential' | 'tools' | 'verbose'
}

/** What a long command needs from its process: signals, a time limit, and a line of progress on stderr. */
export interface ShellSide {
  /** Aborted by a signal, the time limit, or a reader that went away. */
  channel: Channel
  /** Prints a line on stdout, above the progress. */
  print(text: string): void
  /** Prints a line on stderr, made harmless to a terminal and to a CI runner. */
  say(text: string): void
  /** Passes a program's output on as it is. */
  write(text: string, stream: 'stdout' | 'stderr'): void
  clearProgress(): void
  isOutputClosed(): boolean
  /** The code of the signal that came, if one did. */
  exitCode(otherwise: number): number
}
