import fs from 'node:fs'

function statsOf(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, {throwIfNoEntry: false})
  } catch {
    return undefined
  }
}

/** A file system's clock may lag ours by one tick. */
const TICK_MS = 20

/** Which files this run made: those that its calls named before they existed, and those born while a call ran. */
export class MadeFiles {
  private readonly calls: {start: number; end: number}[] = []
  /** When each was found missing. A background command may create it after its call has ended. */
  private readonly expected = new Map<string, number>()
  /** An edit that replaces a file gives it a new birth time, but it still holds what was there before the run. */
  private readonly older = new Set<string>()

  async during<Result>(run: () => Promise<Result>): Promise<Result> {
    const call = {start: Date.now(), end: Number.POSITIVE_INFINITY}
    this.calls.push(call)
    try {
      return await run()
    } finally {
      call.end = Date.now() + 1
    }
  }

  /** Notes a path that a call is about to write, or may if a person approves it. */
  noteTarget(file: string, isAllowed: boolean): void {
    if (statsOf(file)) {
      if (!this.has(file)) this.older.add(file)
      return
    }
    if (isAllowed) this.expected.set(file, Date.now())
  }

  has(file: string): boolean {
    const stats = statsOf(file)
    if (!stats || this.older.has(file) || stats.uid !== process.getuid?.()) return false
    const born = stats.birthtimeMs
    // Where no birth time is kept, Node gives zero. A file that was moved here keeps its own.
    if (born === 0) return false
    const expectedAt = this.expected.get(file)
    if (expectedAt !== undefined && born >= expectedAt - TICK_MS) return true
    return this.calls.some(({start, end}) => start <= born && born <= end)
  }
}
