import type {Profile, Profiler} from '../profile.js'
import type {Arg} from '../words.js'
import {BUILTINS} from './builtins.js'
import {FILTERS} from './filters.js'
import {git} from './git.js'
import {INTERPRETERS} from './interpreters.js'
import {READERS} from './readers.js'
import {SEARCHERS} from './searchers.js'
import {TOOLS, unlisted} from './tools.js'
import {WRAPPERS} from './wrappers.js'
import {WRITERS} from './writers.js'

export const PROGRAM_ROWS: readonly [string, Profiler][] = [
  ...[BUILTINS, FILTERS, INTERPRETERS, READERS, SEARCHERS, TOOLS, WRAPPERS, WRITERS].flat(),
  ['git', git],
]

/** Each row needs a case in test/engine/permissions/tables/, or the suite fails. */
export const PROGRAMS: ReadonlyMap<string, Profiler> = new Map(PROGRAM_ROWS)

/** `python3.12` is python, `mkfs.ext4` is mkfs, and on macOS `RM` is rm. */
export function familyOf(name: string): string {
  return name.toLowerCase().replace(/^(python|pypy|pip|perl|ruby|php|lua)[\d.]+$|^(mkfs|newfs)[._].+$/, '$1$2')
}

/** What the program of this name does with these arguments. */
export function profileOf(name: string, args: readonly Arg[]): Profile {
  const known = PROGRAMS.has(name) ? name : familyOf(name)
  return (PROGRAMS.get(known) ?? unlisted)(args, known)
}
