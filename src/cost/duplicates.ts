import {promptTokens} from '../core/usage.js'
import {REPLY_HIGH, REPLY_LOW, REQUEST, ROW_WIDTH, SIDECHAIN, usageAt} from './rows.js'

/** Of two copies, the parent's counts before a sidechain's, and then the larger: early lines understate the output. */
function rank(rows: Uint32Array, row: number): number {
  const usage = usageAt(rows, row)
  return promptTokens(usage) + usage.output + (rows[row + REQUEST] === SIDECHAIN ? 0 : 2 ** 40)
}

/** For each row of all the logs in turn, 1 if another row tells the same request better. */
export function findDuplicates(logs: readonly Uint32Array[]): Uint8Array {
  const count = logs.reduce((sum, rows) => sum + rows.length / ROW_WIDTH, 0)
  const isDuplicate = new Uint8Array(count)
  // An open hash table in typed arrays: a Map of a million entries takes five times the time and memory.
  const mask = 2 ** Math.ceil(Math.log2(count * 1.5 + 2)) - 1
  const slots = new Int32Array(mask + 1).fill(-1)
  const logOf = new Uint32Array(count)
  const firstSerials: number[] = []
  let serial = 0
  for (const [log, rows] of logs.entries()) {
    firstSerials.push(serial)
    for (let row = 0; row < rows.length; row += ROW_WIDTH, serial++) {
      logOf[serial] = log
      let slot = (rows[row + REPLY_LOW] as number) & mask
      let kept = serial
      for (let other = slots[slot] as number; other >= 0; slot = (slot + 1) & mask, other = slots[slot] as number) {
        const otherLog = logOf[other] as number
        const otherRows = logs[otherLog] as Uint32Array
        const otherRow = (other - (firstSerials[otherLog] as number)) * ROW_WIDTH
        if (rows[row + REPLY_HIGH] !== otherRows[otherRow + REPLY_HIGH]) continue
        if (rows[row + REPLY_LOW] !== otherRows[otherRow + REPLY_LOW]) continue
        const [request, otherRequest] = [rows[row + REQUEST], otherRows[otherRow + REQUEST]]
        if (request !== otherRequest && request !== SIDECHAIN && otherRequest !== SIDECHAIN) continue
        if (rank(rows, row) <= rank(otherRows, otherRow)) kept = other
        isDuplicate[kept === serial ? other : serial] = 1
        break
      }
      slots[slot] = kept
    }
  }
  return isDuplicate
}
