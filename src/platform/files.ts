import fs from 'node:fs'
import path from 'node:path'
import {errorCode, UsageError} from '../core/errors.js'

/** The largest settings, macro or other file of the user's that is read whole. */
export const MAX_USER_FILE_BYTES = 5 * 1024 * 1024

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

/** Only a BOM names an encoding. */
export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le'
  return bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8'
}

/** The text without its BOM. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes)
}

export function isMissing(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR'
}

/** Follows symlinks; undefined when nothing is there. */
export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, {throwIfNoEntry: false})
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

/** A text file that a person wrote; undefined when it does not exist. */
export function readUserFile(file: string, maxBytes = MAX_USER_FILE_BYTES): string | undefined {
  const stats = statOf(file)
  if (!stats) return undefined
  if (!stats.isFile()) throw new UsageError(`${file} is not a regular file. Put a text file there, or remove it.`)
  if (stats.size > maxBytes) throw new UsageError(`${file} is over the limit of ${maxBytes} bytes. Make it smaller.`)
  return decodeText(fs.readFileSync(file))
}

/** Undefined for a file that is missing or cannot be read. */
export function textIfReadable(file: string): string | undefined {
  try {
    return readUserFile(file)
  } catch {
    return undefined
  }
}

/** The entries of a folder; none when it does not exist. */
export function listFolder(folder: string): fs.Dirent[] {
  return statOf(folder)?.isDirectory() ? fs.readdirSync(folder, {withFileTypes: true}) : []
}

/** Like `listFolder`, but a folder that cannot be listed has no entries either. */
export function listIfReadable(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, {withFileTypes: true})
  } catch {
    return []
  }
}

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

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, {recursive: true, mode: 0o700})
}

/**
 * Replaces a file so that a crash leaves the old text or the new, never a part.
 * An existing file keeps its mode and any symlink to it; a new one is private unless `shared`.
 */
export function writeAtomically(file: string, data: string | Uint8Array | Uint8Array[], {shared = false} = {}): void {
  const existing = statOf(file)
  if (existing && !existing.isFile()) throw new UsageError(`${file} is not a regular file. Name a file instead.`)
  const target = resolveLinks(file)
  fs.mkdirSync(path.dirname(target), {recursive: true, mode: shared ? 0o777 : 0o700})
  const draft = `${target}.${process.pid}.tmp`
  try {
    const descriptor = fs.openSync(draft, 'w', shared ? 0o666 : 0o600)
    try {
      for (const part of [data].flat()) fs.writeFileSync(descriptor, part)
    } finally {
      fs.closeSync(descriptor)
    }
    if (existing) fs.chmodSync(draft, existing.mode)
    fs.renameSync(draft, target)
  } catch (error) {
    fs.rmSync(draft, {force: true})
    throw error
  }
}

const MAX_LINKS = 40

/** Where a path really leads, even when its end, or a link's target, does not exist yet. */
export function resolveLinks(file: string, linksLeft = MAX_LINKS): string {
  const real = realPathOf(file)
  if (real !== undefined) return real
  const parent = path.dirname(file)
  if (parent === file) return file
  const place = path.join(resolveLinks(parent, linksLeft), path.basename(file))
  const target = linksLeft > 0 ? linkTarget(place) : undefined
  if (target === undefined) return place
  // Joined by hand, since path.resolve would fold a `..` that follows another link.
  return resolveLinks(path.isAbsolute(target) ? target : `${path.dirname(place)}/${target}`, linksLeft - 1)
}

/** Most guarded paths do not exist, and asking first costs far less than an error for each. */
function realPathOf(file: string): string | undefined {
  try {
    return fs.statSync(file, {throwIfNoEntry: false}) && fs.realpathSync.native(file)
  } catch {
    return undefined
  }
}

/** Like `resolveLinks`, but a link stands for itself. A disk that ignores letter case gives its own spelling. */
export function ownPlaceOf(file: string): string {
  const place = path.join(resolveLinks(path.dirname(file)), path.basename(file))
  return linkTarget(place) === undefined ? resolveLinks(place) : place
}

function linkTarget(file: string): string | undefined {
  try {
    return fs.lstatSync(file, {throwIfNoEntry: false})?.isSymbolicLink() ? fs.readlinkSync(file) : undefined
  } catch {
    return undefined
  }
}
