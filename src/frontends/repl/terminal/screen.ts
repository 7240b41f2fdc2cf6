import {type Block, heightOf, Printed, type Redraw} from './printed.js'
import {fit} from './width.js'

/** The rows at the bottom that are redrawn, and where the real cursor belongs among them. */
export interface Frame {
  rows: string[]
  cursor: {row: number; column: number}
  hidesCursor?: boolean
}

export const NO_FRAME: Frame = {rows: [], cursor: {row: 0, column: 0}}
const CSI = '\x1b['
const CLEAR_ROW = `${CSI}2K`
const up = (count: number): string => (count > 0 ? `${CSI}${count}A` : '')
/** It starts one cell in, because tmux copies the screen to its history when it is erased from its corner. */
const CLEAR_DOWN = `\r${CSI}C${CSI}J\r${CLEAR_ROW}`
const FRAME_MS = 33
/** A window that is being dragged changes its size many times. */
const RESIZE_PAUSE_MS = 150

/** Prints finished rows once into the normal scrollback, and redraws only the live frame under them. */
export class Screen {
  /** Until it is set, only finished rows are shown. */
  compose: () => Frame = () => NO_FRAME
  /** Asks the terminal how many rows are above the cursor. Without an answer, no finished row is wrapped anew. */
  locateCursor: () => Promise<number | undefined> = async () => undefined
  private finished: Block[] = []
  private readonly printed = new Printed()
  private dialog?: () => Frame
  /** The width that the finished rows in the window were wrapped for. */
  private wrappedFor: number
  private resizing?: NodeJS.Timeout
  /** Rises with each drawing that may move the top of the frame. */
  private scrolls = 0
  private shown = NO_FRAME
  private lent = false
  private timer?: NodeJS.Timeout
  private immediate?: NodeJS.Immediate

  constructor(private readonly output: NodeJS.WriteStream) {
    this.wrappedFor = this.width
    output.on('resize', () => this.reflow())
  }

  /** One short of the terminal's, since terminals disagree on where the cursor is after the last column. */
  get width(): number {
    return Math.max(10, (this.output.columns || 80) - 1)
  }

  get height(): number {
    return this.output.rows || 24
  }

  print(rows: string[], redraw?: Redraw): void {
    if (rows.length > 0) this.finished.push({rows, redraw})
    this.refreshSoon()
  }

  /** Prints a part of the open dialog, ahead of the rows that wait for it to close. */
  printNow(rows: string[]): void {
    this.draw(undefined, [{rows}])
  }

  /** For output, which may come faster than is worth drawing. */
  refreshSoon(): void {
    this.timer ??= setTimeout(() => this.draw(), FRAME_MS)
  }

  /** For keys: draws once all that has arrived is handled. */
  refresh(): void {
    this.immediate ??= setImmediate(() => this.draw())
  }

  /** Scrolls all that is shown into the scrollback, which some terminals would lose if it were erased. */
  clear(): void {
    this.draw(NO_FRAME)
    this.output.write(`${'\n'.repeat(this.height - 1)}${CSI}H`)
    this.printed.forget()
    this.refresh()
  }

  /** Shows a dialog in place of the frame. Rows printed meanwhile wait, so that it stays under what it asks about. */
  async showDialog<Result>(compose: () => Frame, untilClosed: () => Promise<Result>): Promise<Result> {
    this.draw(NO_FRAME)
    this.dialog = compose
    try {
      return await untilClosed()
    } finally {
      this.dialog = undefined
      this.refresh()
    }
  }

  /** Takes the frame away while something else writes to the terminal. */
  handOver<Result>(program: () => Result | Promise<Result>): Promise<Result> {
    return this.lend(() => {
      this.printed.forget()
      return program()
    })
  }

  /** Takes the frame away while something else uses the terminal. Rows printed meanwhile wait. */
  private async lend<Result>(borrower: () => Result | Promise<Result>): Promise<Result> {
    this.draw(NO_FRAME)
    this.lent = true
    try {
      return await borrower()
    } finally {
      this.lent = false
      this.refresh()
      this.rewrapSoon()
    }
  }

  /** Lends the whole window, on the terminal's second screen, so that the scrollback stays as it is. */
  lendWindow<Result>(borrower: (show: (rows: string[]) => void) => Promise<Result>): Promise<Result> {
    const leave = (): void => void this.output.write(`${CSI}?1049l${CSI}?25h`)
    const show = (rows: string[]): void =>
      void this.output.write(`${CSI}?2026h${CSI}H${rows.map((row) => CLEAR_ROW + row).join('\r\n')}${CSI}?2026l`)
    return this.lend(() => {
      this.output.write(`${CSI}?1049h${CSI}?25l`)
      process.once('exit', leave)
      return borrower(show).finally(() => {
        process.off('exit', leave)
        leave()
      })
    })
  }

  /** Leaves only the finished rows. */
  close(): void {
    this.compose = () => NO_FRAME
    this.dialog = undefined
    this.lent = false
    clearTimeout(this.resizing)
    this.draw()
  }

  private draw(given?: Frame, blocks?: Block[]): void {
    clearTimeout(this.timer)
    clearImmediate(this.immediate)
    this.timer = this.immediate = undefined
    if (this.lent) return
    const frame = this.clipped(given ?? (this.dialog ?? this.compose)())
    const added = blocks ?? (this.dialog ? [] : this.finished.splice(0))
    for (const block of added) this.printed.add(block)
    this.paint(
      frame,
      added.flatMap(({rows}) => rows),
    )
  }

  /** `erased` finished rows above the frame give way to the new ones. */
  private paint(frame: Frame, finished: string[], erased = 0): void {
    if (finished.length > 0 || frame.rows.length > this.shown.rows.length) this.scrolls++
    const isUnchanged = (row: string, index: number): boolean => finished.length === 0 && row === this.shown.rows[index]
    const rows = frame.rows.map((row, index) => (isUnchanged(row, index) ? '' : CLEAR_ROW + row))
    const shrinks = finished.length === 0 && frame.rows.length < this.shown.rows.length
    const parts = [
      `\r${up(this.shown.cursor.row + erased)}`,
      finished.length > 0 ? `${CLEAR_DOWN}${finished.join('\r\n')}\r\n` : '',
      rows.join('\r\n'),
      rows.length === 0 ? CLEAR_DOWN : shrinks ? `\r\n${CLEAR_DOWN}${up(1)}` : '',
      `${up(rows.length - 1 - frame.cursor.row)}${CSI}${frame.cursor.column + 1}G`,
    ]
    this.output.write(`${CSI}?2026h${CSI}?25l${parts.join('')}${frame.hidesCursor ? '' : `${CSI}?25h`}${CSI}?2026l`)
    this.shown = frame
  }

  /** A row that has scrolled away cannot be redrawn, so the frame never outgrows the screen. */
  private clipped({rows, cursor, hidesCursor}: Frame): Frame {
    const first = Math.min(cursor.row, Math.max(0, rows.length - this.height))
    return {
      rows: rows.slice(first, first + this.height).map((row) => fit(row, this.width)),
      cursor: {row: cursor.row - first, column: cursor.column},
      hidesCursor,
    }
  }

  /** A terminal that got narrower has wrapped the frame's rows, so its top is further up. */
  private reflow(): void {
    if (this.lent) return
    const {rows, cursor} = this.shown
    const columns = this.width + 1
    const above = heightOf(rows.slice(0, cursor.row), columns)
    this.output.write(up(above + Math.floor(cursor.column / columns)) + CLEAR_DOWN)
    this.shown = NO_FRAME
    this.draw()
    this.rewrapSoon()
  }

  private rewrapSoon(): void {
    clearTimeout(this.resizing)
    if (this.width !== this.wrappedFor) this.resizing = setTimeout(() => void this.rewrap(), RESIZE_PAUSE_MS)
  }

  /** The terminal has cut the finished rows in the middle of words. Those in its scrollback are out of reach. */
  private async rewrap(): Promise<void> {
    if (this.lent) return
    const {scrolls, shown} = this
    const above = await this.locateCursor()
    if (above === undefined || this.lent) return
    if (scrolls !== this.scrolls) return this.rewrapSoon()
    this.wrappedFor = this.width
    const {height, rows} = this.printed.rewrap(above - shown.cursor.row, this.width + 1)
    if (height > 0) this.paint(this.shown, rows, height)
  }
}
