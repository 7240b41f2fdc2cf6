import type {Token} from 'marked'
import type {Redraw} from '../terminal/printed.js'
import {clean} from './clean.js'
import type {Highlighter} from './highlighter.js'
import {blocksOf, Markdown} from './markdown.js'
import type {Look} from './rows.js'

/** No more text than about this is parsed at once, however long a block is. */
const SLICE = 8000
/** The last rows of a list or of code may still change; those above are printed. */
const UNSETTLED_ROWS = 3

/** A block that is being printed. It has its `token` once it is whole. */
interface Printing {
  token?: Token
  redraw: Redraw
}

/** One reply as it arrives. Rows are handed on once they can no longer change. */
export class MarkdownStream {
  private readonly markdown: Markdown
  /** From the start of the block that is still open. */
  private open = ''
  /** A CR waits to see whether an LF follows. */
  private heldBack = ''
  private printedOfOpen = 0
  /** Kept while a block is half printed, so that its rows stay the same. */
  private width: number
  private gap: string[] = []
  private printing?: Printing

  constructor(
    private readonly look: Look,
    highlighter: Highlighter,
    private readonly print: (rows: string[], redraw: Redraw) => void,
  ) {
    this.markdown = new Markdown(look.theme, highlighter)
    this.width = look.width
  }

  push(piece: string): void {
    const joined = this.heldBack + piece
    this.heldBack = joined.endsWith('\r') ? '\r' : ''
    const text = clean(joined.slice(0, joined.length - this.heldBack.length))
    for (let start = 0; start < text.length; start += SLICE) {
      const slice = text.slice(start, start + SLICE)
      this.open += slice
      if (slice.includes('\n')) this.settle()
      if (this.open.length > SLICE) this.cut()
    }
  }

  /** The rows that are not printed yet. */
  tail(): string[] {
    return blocksOf(this.open).flatMap((block, index) => {
      const rows = this.rowsOf(block)
      return index === 0 ? [...this.gap, ...rows.slice(this.printedOfOpen)] : ['', ...rows]
    })
  }

  end(): void {
    for (const block of blocksOf(this.open)) this.printWhole(block)
    this.open = ''
    this.printedOfOpen = 0
    this.printing = undefined
  }

  private rowsOf(block: Token): string[] {
    if (this.printedOfOpen === 0) this.width = this.look.width
    return this.markdown.rows(block, this.width - 2)
  }

  /** Only whole lines decide, since the start of a line can still become anything. */
  private settle(): void {
    const lines = this.open.slice(0, this.open.lastIndexOf('\n') + 1)
    const blocks = blocksOf(lines)
    const last = blocks.pop()
    const start = last ? lines.lastIndexOf(last.raw.trimEnd()) : -1
    if (!last || start < 0) return
    for (const block of blocks) this.printWhole(block)
    this.open = this.open.slice(start)
    if (last.type === 'code' || last.type === 'list') this.printOpen(this.rowsOf(last).slice(0, -UNSETTLED_ROWS))
  }

  private printWhole(block: Token): void {
    this.printOpen(this.rowsOf(block))
    if (this.printing) this.printing.token = block
    this.printing = undefined
    this.printedOfOpen = 0
    this.gap = ['']
  }

  private beginBlock(): Printing {
    const {gap, markdown, look} = this
    const block: Printing = {
      redraw: () => block.token && [...gap, ...markdown.rows(block.token, look.width - 2)],
    }
    return block
  }

  private printOpen(rows: string[]): void {
    if (rows.length <= this.printedOfOpen) return
    this.printing ??= this.beginBlock()
    this.print([...this.gap, ...rows.slice(this.printedOfOpen)], this.printing.redraw)
    this.printedOfOpen = rows.length
    this.gap = []
  }

  /** Ends an overlong block at its last line, and opens another like it. */
  private cut(): void {
    const opening = /^ {0,3}(?:```|~~~).{0,100}\n|^.{0,500}\|.*\n[ :|-]+\n/.exec(this.open)?.[0] ?? ''
    const lineStart = this.open.lastIndexOf('\n') + 1
    const at = lineStart > opening.length ? lineStart : this.open.search(/[\uD800-\uDBFF]?$/)
    const rest = this.open.slice(at)
    this.open = this.open.slice(0, at)
    const closed = /\n {0,3}(```+|~~~+)\s*$/.test(this.open)
    this.end()
    this.gap = []
    this.open = (closed ? '' : opening) + rest
  }
}
