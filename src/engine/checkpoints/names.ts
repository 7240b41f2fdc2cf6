// A file name is any bytes. One that is not UTF-8 is held as text with a lone surrogate for each high byte.
import {isUtf8} from 'node:buffer'
import fs from 'node:fs'

const ESCAPE_BASE = 0xdc00

export function onDisk(file: string): string | Buffer {
  if (file.isWellFormed()) return file
  const bytesOf = (character: string): Buffer =>
    character.isWellFormed() ? Buffer.from(character) : Buffer.of(character.charCodeAt(0) - ESCAPE_BASE)
  return Buffer.concat([...file].map(bytesOf))
}

function nameOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)))
}

export function namesIn(folder: string): string[] {
  const names = fs.readdirSync(onDisk(folder))
  return names.some((name) => name.includes('\uFFFD')) ? fs.readdirSync(onDisk(folder), 'buffer').map(nameOf) : names
}

/** Cheaper than path.join, which matters once for every file of a walk. */
export function childOf(folder: string, name: string): string {
  return folder === '/' ? `/${name}` : `${folder}/${name}`
}
