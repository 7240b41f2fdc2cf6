/** Stands where a line was cut, so that `^` and `$` do not take the cut for its start or end. */
const CUT = '\0'

/** Looks for a pattern in output that arrives in pieces. It sees whole lines, and keeps only the last `length` or so. */
export class LineSearch {
  private readonly unfinished = new Map<string, string>()
  private lines = ''
  private isFound = false

  constructor(
    private readonly pattern: RegExp,
    private readonly length: number,
  ) {}

  /** Each stream has its own line under way, so that one cannot end a line of the other. */
  add(text: string, stream: string): void {
    if (this.isFound) return
    const pending = (this.unfinished.get(stream) ?? '') + text
    const end = pending.lastIndexOf('\n') + 1
    let rest = pending.slice(end)
    this.lines += pending.slice(0, end)
    if (rest.length >= 2 * this.length) {
      this.isFound ||= this.pattern.test(rest + CUT)
      rest = CUT + rest.slice(-this.length)
    }
    this.unfinished.set(stream, rest)
    if (this.lines.length < 2 * this.length) return
    this.isFound ||= this.pattern.test(this.lines + CUT)
    this.lines = CUT + this.lines.slice(-this.length)
  }

  /** Whether the pattern was anywhere in the output, which has now ended. */
  finish(): boolean {
    return this.isFound || this.pattern.test(this.lines + [...this.unfinished.values()].filter(Boolean).join('\n'))
  }
}
