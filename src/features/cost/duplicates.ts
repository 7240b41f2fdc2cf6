import {promptTokens} from '../../core/usage.js'
import {IS_DUPLICATE, REPLY_HIGH, REPLY_LOW, REQUEST, ROW_WIDTH, SIDECHAIN, usageAt} from './rows.js'

/** Of two copies, the parent's counts before a sidechain's, and then the larger: early lines understate the output. */
function rank(rows: Uint32Array, row: number): number {
  const usage = usageAt(rows, row)
  return promptTokens(usage) + usage.output + (rows[row + REQUEST] === SIDECHAIN ? 0 : 2 ** 40)
}

function isSameRequest(rows: Uint32Array, row: number, otherRows: Uint32Array, otherRow: number): boolean {
  const request = rows[row + REQUEST]
  const otherRequest = otherRows[otherRow + REQUEST]
  return (
    rows[row + REPLY_LOW] === otherRows[otherRow + REPLY_LOW] &&
    (request === otherRequest || request === SIDECHAIN || otherRequest === SIDECHAIN)
  )
}

/** A hash table in one typed array: a Map of a million requests takes many times the memory. */
class BestCopies {
  /** Each slot is a reply's hash, a log's number from 1, and a row in it. */
  private readonly slots: Uint32Array

  constructor(private readonly logs: readonly Uint32Array[]) {
    const count = logs.reduce((sum, rows) => sum + rows.length / ROW_WIDTH, 0)
    this.slots = new Uint32Array(3 * Math.ceil(count * 1.5 + 1))
  }

  offer(log: number, row: number): void {
    const {slots, logs} = this
    const rows = logs[log] as Uint32Array
    const hash = rows[row + REPLY_HIGH] as number
    let slot = 3 * ((rows[row + REPLY_LOW] as number) % (slots.length / 3))
    rows[row + IS_DUPLICATE] = 0
    for (; slots[slot + 1] !== 0; slot = (slot + 3) % slots.length) {
      if (slots[slot] !== hash) continue
      const otherRows = logs[(slots[slot + 1] as number) - 1] as Uint32Array
      const otherRow = slots[slot + 2] as number
      if (!isSameRequest(rows, row, otherRows, otherRow)) continue
      if (rank(rows, row) <= rank(otherRows, otherRow)) {
        rows[row + IS_DUPLICATE] = 1
        return
      }
      otherRows[otherRow + IS_DUPLICATE] = 1
      break
    }
    slots[slot] = hash
    slots[slot + 1] = log + 1
    slots[slot + 2] = row
  }
}

/** Marks each row whose request another row, in any of the logs, tells better. */
export function markDuplicates(logs: readonly Uint32Array[]): void {
  const best = new BestCopies(logs)
  for (const [log, rows] of logs.entries()) for (let row = 0; row < rows.length; row += ROW_WIDTH) best.offer(log, row)
}
