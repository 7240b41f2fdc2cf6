import {Halt} from '../../core/events.js'

/** It never rejects. */
type Task = (signal: AbortSignal) => Promise<void>

/** Runs what the user sent, one line at a time, in order. */
export class Worker {
  readonly queue: string[] = []
  current?: {startedAt: number; controller: AbortController}
  private draining?: Promise<void>

  constructor(
    private readonly taskFor: (line: string) => Task,
    private readonly onChange: () => void,
  ) {}

  /** Begins with a task that is no line. Lines that are added meanwhile wait for it. */
  begin(task: Task): void {
    this.draining = this.drain(task)
  }

  add(line: string): void {
    if (this.current) this.queue.push(line)
    else this.begin(this.taskFor(line))
  }

  /** Stops the task that is running. The queue goes on. */
  stop(): void {
    this.current?.controller.abort(new Halt('interrupted', 'Interrupted.'))
  }

  /** Stops, drops the queue, and resolves when nothing runs. */
  async close(): Promise<void> {
    this.queue.length = 0
    this.stop()
    await this.draining
  }

  private async drain(first: Task): Promise<void> {
    for (let task: Task | undefined = first; task; task = this.next()) {
      this.current = {startedAt: performance.now(), controller: new AbortController()}
      this.onChange()
      await task(this.current.controller.signal)
    }
    this.current = undefined
    this.onChange()
  }

  private next(): Task | undefined {
    const line = this.queue.shift()
    return line === undefined ? undefined : this.taskFor(line)
  }
}
