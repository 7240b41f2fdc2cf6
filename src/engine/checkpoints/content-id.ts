import {createHash} from 'node:crypto'

export const ID_BYTES = 20

/** The name of some bytes in the store. It is git's name for them too, so that git's own copy can serve. */
export function contentId(bytes: Uint8Array): string {
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
}

export function isId(text: string): boolean {
  return /^[0-9a-f]{40}$/.test(text)
}
