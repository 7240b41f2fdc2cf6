import {Halt} from '../../core/events.js'

/** It never rejects. */
type Task = (signal: AbortSignal) => Promise<void>

export interface Waiting {
  line: string
  /** Set while the line is offered to the running turn. It takes the offer back. */
  steering?: AbortController
}

/** Runs what the user sent, one line at a time, in order. */
export class Worker {
  queue: Waiting[] = []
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
    if (this.current) this.queue.push({line})
    else this.begin(this.taskFor(line))
  }

  /** Queues a line, and drops it again if `offer` gets the running turn to take it. Resolves with whether it did. */
  async steer(line: string, offer: (withdrawal: AbortSignal) => Promise<boolean>): Promise<boolean> {
    const steering = new AbortController()
    const waiting: Waiting = {line, steering}
    this.queue.push(waiting)
    const isTaken = await offer(steering.signal)
    waiting.steering = undefined
    if (isTaken) this.queue = this.queue.filter((each) => each !== waiting)
    return isTaken
  }

  /** Takes back the line that was added last. */
  takeBack(): string | undefined {
    const last = this.queue.pop()
    last?.steering?.abort()
    return last?.line
  }

  /** Stops the task that is running. The queue goes on. */
  stop(): void {
    this.current?.controller.abort(new Halt('interrupted', 'Interrupted.'))
  }

  stopAll(): void {
    while (this.queue.length > 0) this.takeBack()
    this.stop()
  }

  /** Stops, drops the queue, and resolves when nothing runs. */
  async close(): Promise<void> {
    this.stopAll()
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
    const next = this.queue.shift()
    return next && this.taskFor(next.line)
  }
}
