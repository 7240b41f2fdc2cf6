import type picomatch from 'picomatch'

export const GLOB_CHARACTER = /(?<!\\)(?:\\\\)*[*?[{]/

export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]{}]/g, '\\$&')
export const unescapeGlob = (pattern: string): string => pattern.replace(/\\(.)/gs, '$1')

export function compileGlob(pattern: string, options: picomatch.PicomatchOptions): RegExp {
  // Required here and not imported, so that a run with no glob to match never evaluates the library.
  const {makeRe} = require('picomatch') as typeof picomatch
  // To picomatch these are regular-expression syntax; to a shell and to gitignore they are plain text.
  const literal = pattern.replace(/\\.|[()|+"]/gs, (text) => (text.length > 1 ? text : `\\${text}`))
  const {source, flags} = makeRe(literal, {posix: true, nonegate: true, noextglob: true, fastpaths: false, ...options})
  return new RegExp(source, `${flags}s`)
}
