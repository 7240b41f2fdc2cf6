// A pack is a row of records. Each proves itself, so that the intact ones can be picked out of a damaged pack.
import {contentId, ID_BYTES} from './content-id.js'

const MAGIC = Buffer.from('\0cc\x02')
/** The magic, a byte for the kind, four for the payload's length, and the id. */
const HEADER_BYTES = MAGIC.length + 5 + ID_BYTES

/** Some content itself, or the ids of the chunks that it is made of. */
export type PackRecord = {id: string; bytes: Buffer} | {id: string; chunks: string[]}

function proofOf(id: string, chunks: readonly string[]): string {
  return contentId(Buffer.from(id + chunks.join('')))
}

export function encodeRecord(record: PackRecord): Buffer {
  const payload =
    'bytes' in record ? record.bytes : Buffer.from(proofOf(record.id, record.chunks) + record.chunks.join(''), 'hex')
  const encoded = Buffer.allocUnsafe(HEADER_BYTES + payload.length)
  MAGIC.copy(encoded)
  encoded[MAGIC.length] = 'bytes' in record ? 0 : 1
  encoded.writeUInt32BE(payload.length, MAGIC.length + 1)
  encoded.write(record.id, HEADER_BYTES - ID_BYTES, 'hex')
  payload.copy(encoded, HEADER_BYTES)
  return encoded
}

function lengthOf(bytes: Buffer): number {
  return bytes.length < HEADER_BYTES ? Number.POSITIVE_INFINITY : HEADER_BYTES + bytes.readUInt32BE(MAGIC.length + 1)
}

/** The record that `bytes` begin with; undefined if it is damaged. */
export function decodeRecord(bytes: Buffer): PackRecord | undefined {
  if (lengthOf(bytes) > bytes.length) return undefined
  const id = bytes.toString('hex', HEADER_BYTES - ID_BYTES, HEADER_BYTES)
  const payload = bytes.subarray(HEADER_BYTES, lengthOf(bytes))
  if (bytes[MAGIC.length] === 0) return contentId(payload) === id ? {id, bytes: payload} : undefined
  const [proof, ...chunks] = payload.toString('hex').match(/.{40}/g) ?? []
  return proof === proofOf(id, chunks) ? {id, chunks} : undefined
}

/** Where a record lies in its pack. */
export type Row = [id: string, offset: number, length: number, isChunked: 0 | 1]

export function intactRows(pack: Buffer): Row[] {
  const rows: Row[] = []
  for (let at = pack.indexOf(MAGIC); at >= 0; ) {
    const rest = pack.subarray(at)
    const record = decodeRecord(rest)
    if (record) rows.push([record.id, at, lengthOf(rest), 'chunks' in record ? 1 : 0])
    at = pack.indexOf(MAGIC, at + (record ? lengthOf(rest) : 1))
  }
  return rows
}
