import type {HookOutcome} from '../../core/hooks.js'

const GRACE_MS = 1500

/** Hooks with `async: true`. They decide nothing, and what they say is passed on with a later event. */
export class BackgroundHooks {
  private readonly running = new Map<AbortController, Promise<void>>()
  private readonly said: HookOutcome = {context: [], warnings: []}

  start(work: (signal: AbortSignal) => Promise<HookOutcome>): void {
    const controller = new AbortController()
    const keep = ({context, warnings}: HookOutcome): void => {
      this.said.context.push(...context)
      this.said.warnings.push(...warnings)
    }
    // It rejects only when `finish` has stopped it.
    const done = work(controller.signal).then(keep, () => {})
    this.running.set(controller, done)
    void done.then(() => this.running.delete(controller))
  }

  take(part: 'context' | 'warnings'): string[] {
    return this.said[part].splice(0)
  }

  /** Waits a moment, then ends those that still run, so that none outlives us. */
  async finish(): Promise<void> {
    const timer = setTimeout(() => {
      for (const controller of this.running.keys()) controller.abort()
    }, GRACE_MS)
    await Promise.all(this.running.values())
    clearTimeout(timer)
  }
}
