import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import type {Places} from '../../core/host.js'
import {readUserFile, statOf, writeAtomically} from '../../platform/files.js'

const MAX_PROFILE_BYTES = 8000

export const profileFile = ({ccHome}: Places): string => path.join(ccHome, 'USER.md')
const legacyFile = ({legacyHome}: Places): string => path.join(legacyHome, 'USER.md')

/** What the user has said about themselves, for every project. Empty when there is nothing. */
export function readProfile(places: Places): string {
  const read = (file: string): string | undefined => readUserFile(file, MAX_PROFILE_BYTES)
  return (read(profileFile(places)) ?? read(legacyFile(places)) ?? '').replaceAll('\r\n', '\n').trim()
}

export function writeProfile(places: Places, text: string): void {
  if (Buffer.byteLength(text) >= MAX_PROFILE_BYTES)
    throw new UsageError(`A profile is limited to ${MAX_PROFILE_BYTES} bytes. Make it shorter.`)
  writeAtomically(profileFile(places), `${text}\n`)
}

export function clearProfile(places: Places): void {
  // The legacy file is never written, so an empty profile has to hide it.
  if (statOf(legacyFile(places))) writeAtomically(profileFile(places), '')
  else fs.rmSync(profileFile(places), {force: true})
}
