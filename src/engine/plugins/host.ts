import {AsyncResource} from 'node:async_hooks'
import type {ChildProcessWithoutNullStreams} from 'node:child_process'
import type {Project} from '../../config/project.js'
import type {Bundle} from '../../core/bundle.js'
import {messageOf} from '../../core/errors.js'
import {oncePerText} from '../../core/once.js'
import type {Reaper} from '../../platform/reaper.js'
import type {Activity} from '../../plugin/observer.js'
import {PLUGIN_API_VERSION, type PluginContext} from '../../plugin/types.js'
import {describeProject, isActive} from './settings.js'

const CLOSE_LIMIT_MS = 2000
/** The part of that in which observers hear of the last work, before any clean-up begins. */
const DELIVERY_LIMIT_MS = 1000

/** What plugins keep for the length of one conversation: their state, their programs and their clean-ups. */
export class PluginHost {
  readonly warn: (text: string) => void
  private readonly state = new Map<string, unknown>()
  private readonly cleanUps: (() => Promise<unknown>)[] = []
  private readonly deliveries = new Set<Promise<unknown>>()
  private reaper: Reaper | undefined
  private closed = false

  constructor(
    private readonly project: Project,
    warn: (text: string) => void,
  ) {
    // Bound, so that what it prints is not taken for the output of the plugin that calls it.
    this.warn = AsyncResource.bind(oncePerText(warn))
  }

  /** Loads what making a context takes, which a run with no plugin at work never needs. */
  async contexts(): Promise<(bundle: Bundle, signal: AbortSignal) => PluginContext> {
    const {startProgram} = await import('./programs.js')
    const {project} = this
    return (bundle, signal) => ({
      apiVersion: PLUGIN_API_VERSION,
      ...describeProject(bundle, project),
      // A project whose settings grant nothing counts as trusted, but nobody has said that its code may run.
      trusted: project.trust.confirmed,
      signal,
      warn: (text) => this.warn(`${text} (plugin ${bundle.plugin})`),
      use: (name, create) => this.use(JSON.stringify([bundle.plugin, name]), create),
      onClose: (cleanUp) => this.onClose(bundle, cleanUp),
      spawn: (command, args = [], options = {}): ChildProcessWithoutNullStreams => {
        if (this.closed) throw new Error('The conversation has ended, so no program can be started.')
        const started = startProgram(command, args, options, project, this.reaper)
        this.reaper = started.reaper
        return started.child
      },
    })
  }

  get observers(): Bundle[] {
    return this.project.bundles.filter((bundle) => bundle.observer && isActive(bundle, this.project))
  }

  /** Tells the observers without waiting for them. Each gets a copy, so that none can change the run. */
  report(activity: Activity): void {
    const {signal} = new AbortController()
    for (const bundle of this.observers) {
      const copy = structuredClone(activity)
      const delivery: Promise<unknown> = this.contexts()
        .then((contextOf) => {
          const call = (exported: unknown): unknown => {
            if (typeof exported !== 'function') throw new Error('its default export is not a function')
            return exported(copy, contextOf(bundle, signal))
          }
          return bundle.observer?.run(call, {signal, warn: this.warn})
        })
        .catch((error: unknown) => this.warn(`The observer of the plugin ${bundle.plugin} failed: ${messageOf(error)}`))
        .finally(() => this.deliveries.delete(delivery))
      this.deliveries.add(delivery)
    }
  }

  /** Never rejects. A clean-up that hangs is left behind. */
  async close(): Promise<void> {
    this.closed = true
    if (this.cleanUps.length + this.deliveries.size > 0) {
      let timer: NodeJS.Timeout | undefined
      const expired = new Promise((resolve) => {
        timer = setTimeout(resolve, CLOSE_LIMIT_MS)
      })
      const heard = new Promise((resolve) => setTimeout(resolve, DELIVERY_LIMIT_MS).unref())
      await Promise.race([Promise.all(this.deliveries), heard])
      await Promise.race([
        Promise.all([...this.deliveries, ...this.cleanUps.splice(0).map((cleanUp) => cleanUp())]),
        expired,
      ])
      clearTimeout(timer)
    }
    await this.reaper?.close()
  }

  private use<State>(key: string, create: () => State): State {
    if (!this.state.has(key)) this.state.set(key, create())
    return this.state.get(key) as State
  }

  /** It runs as the code that registered it did: off the terminal. */
  private onClose({plugin}: Bundle, cleanUp: () => unknown): void {
    const run = AsyncResource.bind(async () => cleanUp())
    this.cleanUps.push(() =>
      run().catch((error: unknown) => this.warn(`The plugin ${plugin} failed to clean up: ${messageOf(error)}`)),
    )
  }
}
