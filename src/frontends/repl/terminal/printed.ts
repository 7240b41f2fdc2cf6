import {widthOf} from './width.js'

/** Makes the rows of one block for the window as it is now. Undefined if it cannot. */
export type Redraw = () => string[] | undefined

export interface Block {
  rows: string[]
  /** Rows that are printed one after another with the same function are one block. */
  redraw?: Redraw
}

/** More than any window shows. */
const KEPT_BLOCKS = 300

/** How many rows of a window these take up, once the terminal has wrapped them. */
export const heightOf = (rows: string[], columns: number): number =>
  rows.reduce((sum, row) => sum + (Math.ceil(widthOf(row) / columns) || 1), 0)

/** The blocks that were printed last, so that those still in the window can be wrapped anew. */
export class Printed {
  private blocks: Block[] = []
  private readonly seen = new WeakSet<Redraw>()
  /** Blocks that something else was printed into. */
  private readonly split = new WeakSet<Redraw>()

  add({rows, redraw}: Block): void {
    const last = this.blocks.at(-1)
    if (redraw && last?.redraw === redraw) {
      for (const row of rows) last.rows.push(row)
      return
    }
    if (redraw) (this.seen.has(redraw) ? this.split : this.seen).add(redraw)
    if (this.blocks.push({rows: [...rows], redraw}) > KEPT_BLOCKS) this.blocks.shift()
  }

  forget(): void {
    this.blocks = []
  }

  /** Redraws the last blocks that lie wholly within `room` rows. `height` is what they took up before. */
  rewrap(room: number, columns: number): {height: number; rows: string[]} {
    let height = 0
    const within: Block[] = []
    for (const block of this.blocks.toReversed()) {
      const more = block.rows.length > room ? block.rows.length : heightOf(block.rows, columns)
      if (height + more > room) break
      height += more
      within.unshift(block)
    }
    for (const block of within)
      if (block.redraw && !this.split.has(block.redraw)) block.rows = block.redraw() ?? block.rows
    return {height, rows: within.flatMap(({rows}) => rows)}
  }
}
