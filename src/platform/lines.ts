import fs from 'node:fs'
import {readRange} from './files.js'

const NEWLINE = 0x0a
const CHUNK_BYTES = 256 * 1024
const SAMPLE_BYTES = 4096

/** The last few thousand bytes before an offset. */
export function bytesBefore(file: string, end: number): Buffer {
  const length = Math.min(end, SAMPLE_BYTES)
  return readRange(file, end - length, length)
}

/** A long line is cut after a few thousand bytes. */
export function firstLineOf(file: string): string {
  return String(bytesBefore(file, SAMPLE_BYTES)).split('\n', 1)[0] ?? ''
}

/**
 * Visits the lines of a file that hold `marker`, from the byte `from` on, without decoding the others.
 * `visit` says whether it could read the line. Returns where to go on once the file has grown:
 * before a last line that has no line end, unless that was read.
 */
export function scanLines(
  file: string,
  marker: string,
  visit: (line: string, isWhole: boolean) => boolean,
  from = 0,
): number {
  const wanted = Buffer.from(marker)
  const descriptor = fs.openSync(file, 'r')
  try {
    let buffer = Buffer.allocUnsafe(Math.max(1, Math.min(CHUNK_BYTES, fs.fstatSync(descriptor).size - from + 1)))
    for (let position = from; ; ) {
      const bytes = buffer.subarray(0, fs.readSync(descriptor, buffer, 0, buffer.length, position))
      const whole = bytes.lastIndexOf(NEWLINE) + 1
      for (let hit = bytes.indexOf(wanted); hit >= 0 && hit < whole; ) {
        const end = bytes.indexOf(NEWLINE, hit)
        visit(bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, hit) + 1, end), true)
        hit = bytes.indexOf(wanted, end)
      }
      if (bytes.length < buffer.length) {
        const isRead = bytes.includes(wanted, whole) && visit(bytes.toString('utf8', whole), false)
        return position + (isRead ? bytes.length : whole)
      }
      if (whole === 0) buffer = Buffer.allocUnsafe(buffer.length * 4)
      position += whole
    }
  } finally {
    fs.closeSync(descriptor)
  }
}
