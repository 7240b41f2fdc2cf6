import {spawn} from 'node:child_process'
import {once} from 'node:events'
import fs from 'node:fs'
import {formatDuration} from '../../core/duration.js'
import type {Launch} from '../../core/shell.js'
import {isGroupAlive, isGroupRunning, killGroup} from '../../platform/process.js'
import {endTree, type Reaper} from '../../platform/reaper.js'
import {BoundedOutput} from './output.js'
import {OutputPipe} from './output-pipe.js'
import type {Scratch} from './scratch.js'

const LEFTOVER_POLL_MS = 1000

/** Children left behind with `&` may go on, but only until the run ends. */
function watchUntilEmpty(group: number, reaper: Reaper): void {
  if (isGroupAlive(group)) setTimeout(watchUntilEmpty, LEFTOVER_POLL_MS, group, reaper).unref()
  else reaper.forget(group)
}

/** One command, in a session of its own, and so with no terminal. */
export class Job {
  readonly startedAt = Date.now()
  /** Undefined while it runs. */
  exit: {code: number | null; signal: string | null} | undefined
  /** Settles when its shell has ended, and after a stop when the whole tree has. */
  readonly done: Promise<void>
  private timer?: NodeJS.Timeout
  private stopping: {why: string; over: Promise<void>} | undefined

  static async start(launch: Launch, cwd: string, scratch: Scratch, shownBytes: number): Promise<Job> {
    const output = new BoundedOutput(() => scratch.newOutputFile(), shownBytes)
    const pipe = new OutputPipe(scratch.newPath('pipe'), (chunk) => output.push(chunk))
    try {
      const {writeEnd} = pipe
      const child = spawn(launch.file, launch.args, {
        cwd,
        env: launch.env,
        detached: true,
        stdio: ['ignore', writeEnd, writeEnd],
      })
      const group = child.pid
      if (group === undefined) throw (await once(child, 'error'))[0]
      scratch.reaper.watch(group)
      const exited = once(child, 'exit').finally(() => {
        pipe.finish()
        watchUntilEmpty(group, scratch.reaper)
      })
      return new Job(group, output, exited, launch)
    } finally {
      fs.closeSync(pipe.writeEnd)
    }
  }

  private constructor(
    private readonly group: number,
    readonly output: BoundedOutput,
    exited: Promise<unknown[]>,
    launch: Launch,
  ) {
    this.done = exited.then(async ([code, signal]) => {
      this.exit = {code: code as number | null, signal: signal as string | null}
      await this.stopping?.over
      await launch.release?.()
    })
  }

  get wasStopped(): boolean {
    return this.stopping !== undefined
  }

  /** Its shell has ended, and something that it started goes on. */
  get hasLeftovers(): boolean {
    return this.exit !== undefined && isGroupRunning(this.group)
  }

  get failed(): boolean {
    return this.wasStopped || (this.exit !== undefined && this.exit.code !== 0)
  }

  /** How it stands, as a sentence. */
  get status(): string {
    if (this.stopping) return this.stopping.why
    if (!this.exit) return `Still running after ${formatDuration(Date.now() - this.startedAt)}.`
    return this.exit.signal ? `Ended by ${this.exit.signal}.` : `Exit code ${this.exit.code}.`
  }

  /** Ends its whole process tree. False when it had ended already. */
  stop(why: string): boolean {
    if (this.exit || this.stopping) return false
    // The second kill is for when no process can be started to do the first.
    const over = endTree(this.group).finally(() => this.exit ?? killGroup(this.group))
    this.stopping = {why, over: over.catch(() => {})}
    return true
  }

  async endLeftovers(): Promise<void> {
    if (this.hasLeftovers) await endTree(this.group).catch(() => killGroup(this.group))
  }

  stopAfter(ms: number): void {
    const why = `Timed out after ${formatDuration(ms)} and was killed. Raise timeout, or use run_in_background.`
    this.timer = setTimeout(() => this.stop(why), ms)
    void this.done.then(() => this.dropTimeLimit())
  }

  dropTimeLimit(): void {
    clearTimeout(this.timer)
  }
}
