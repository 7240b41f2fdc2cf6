import fs from 'node:fs'
import path from 'node:path'
import type {FilesystemConfig} from '@anthropic-ai/sandbox-runtime'
import {ancestorsOf, isInside, outermost} from '../../platform/paths.js'
import type {Confinement} from './protocol.js'

/** The library takes a path with one of these for a glob, and has no way to escape them. */
const GLOB_CHARACTERS = /[*?[\]]/g
const isLiteral = (file: string): boolean => file.search(GLOB_CHARACTERS) < 0

/** Puts each confinement of a run in the library's terms. */
export class Mounts {
  /**
   * The folders above protected files. As mounts they cannot be renamed, which would carry the file off and free
   * its name. They are chosen before any command has run, or one could swap a link in and have its target opened.
   */
  private pinned: string[] | undefined

  filesystemOf(confinement: Confinement): FilesystemConfig {
    const {allowWrite} = confinement
    const unusable = allowWrite.find((folder) => !isLiteral(folder))
    if (unusable) throw new Error(`${unusable} has * ? [ or ] in its name, which the sandbox cannot express`)
    const isWritable = (file: string): boolean => allowWrite.some((folder) => isInside(folder, file))
    const denyWrite = outermost(
      confinement.denyWrite.filter(isWritable).flatMap((file) => ancestorsOf(file).find(isLiteral) ?? []),
    )
    const denyRead = outermost(confinement.denyRead).map((file) => file.replace(GLOB_CHARACTERS, '?'))
    if (process.platform !== 'linux') return {allowWrite, denyWrite, denyRead}

    this.pinned ??= denyWrite.flatMap((file) => ancestorsOf(path.dirname(file))).filter(isWritable)
    return {
      allowWrite: [...new Set([...allowWrite, ...this.pinned.filter(isWritable)])].sort(),
      // Naming a child makes the library hold a missing name with an empty folder, which git passes over.
      // It would otherwise put a device there, on which `git add -A` fails.
      denyWrite: denyWrite.map((file) => (fs.existsSync(file) ? file : path.join(file, 'placeholder'))),
      denyRead,
    }
  }
}
