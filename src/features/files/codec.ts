import {encodingOf} from '../../platform/files.js'

/**
 * A file as a string of its own code units: bytes, or 16-bit units after a UTF-16 BOM.
 * Nothing is decoded, so bytes of any other encoding come back as they were.
 */
export interface Codec {
  /** The file without its BOM. */
  units: string
  unitsOf(text: string): string
  /** A whole file, with the original's BOM. */
  bytesOf(units: string): Buffer
}

export function codecOf(bytes: Buffer): Codec {
  const encoding = encodingOf(bytes)
  if (encoding === 'utf-8') {
    const bom = bytes.subarray(0, bytes.toString('latin1', 0, 3) === '\xef\xbb\xbf' ? 3 : 0)
    return {
      units: bytes.toString('latin1', bom.length),
      unitsOf: (text) => Buffer.from(text).toString('latin1'),
      bytesOf: (units) => Buffer.concat([bom, Buffer.from(units, 'latin1')]),
    }
  }
  const end = bytes.length - (bytes.length % 2)
  const ordered = (pairs: Buffer): Buffer => (encoding === 'utf-16be' ? Buffer.from(pairs).swap16() : pairs)
  return {
    units: ordered(bytes.subarray(2, end)).toString('utf16le'),
    unitsOf: (text) => text,
    bytesOf: (units) =>
      Buffer.concat([bytes.subarray(0, 2), ordered(Buffer.from(units, 'utf16le')), bytes.subarray(end)]),
  }
}
