/** From this size on, even the first copy of a file is cut into chunks. */
export const LARGE_BYTES = 1024 * 1024
/** Below this size, a list of chunks would save nothing. */
export const SMALL_BYTES = 4096

/** A fixed, well-mixed number for each byte. Changing these would stop new chunks from matching stored ones. */
const GEAR = Int32Array.from({length: 256}, (_, byte) => {
  const mixed = Math.imul(byte + 1, 0x9e3779b1)
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b)
})

function endOfChunk(bytes: Buffer, start: number, bits: number): number {
  const limit = Math.min(bytes.length, start + (8 << bits))
  let rolling = 0
  for (let at = start + (1 << bits); at < limit; at++) {
    rolling = ((rolling << 1) + (GEAR[bytes[at] as number] as number)) | 0
    if (rolling >>> (32 - bits) === 0) return at + 1
  }
  return limit
}

/** Cuts where the content says, not at fixed offsets, so that an insertion changes only the chunks around it. */
export function chunksOf(bytes: Buffer): Buffer[] {
  const bits = bytes.length < LARGE_BYTES / 4 ? 9 : bytes.length < LARGE_BYTES ? 11 : 13
  const chunks: Buffer[] = []
  for (let start = 0; start < bytes.length; ) {
    const end = endOfChunk(bytes, start, bits)
    chunks.push(bytes.subarray(start, end))
    start = end
  }
  return chunks
}
