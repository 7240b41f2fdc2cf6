import fs from 'node:fs'

/** A part of a file, cut short where the file ends. */
export function readRange(file: string, offset: number, length: number): Buffer {
  const descriptor = fs.openSync(file, 'r')
  try {
    const bytes = Buffer.allocUnsafe(length)
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, length, offset))
  } finally {
    fs.closeSync(descriptor)
  }
}
