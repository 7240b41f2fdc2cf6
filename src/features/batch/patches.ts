import fs from 'node:fs'
import path from 'node:path'
import {UsageError} from '../../core/errors.js'
import {oneLine} from '../../core/text.js'
import type {Git} from './commits.js'
import type {Task} from './tasks.js'

export const PATCH_EXTENSION = '.patch'
const MAX_NAME_BYTES = 240

/** `<id>.patch`, with the characters escaped that a path or a CI artifact cannot hold. */
export function patchName(id: string): string {
  const escaped = id.replace(/^\.|[%/\\:*?"<>|\p{Cc}]/gu, (character) =>
    Buffer.from(character).toString('hex').replace(/../g, '%$&'),
  )
  if (Buffer.byteLength(escaped) > MAX_NAME_BYTES)
    throw new UsageError(`The id "${oneLine(id, 40)}" is too long to name a patch. Shorten it.`)
  return escaped + PATCH_EXTENSION
}

export function idOfPatch(file: string): string {
  return path
    .basename(file, PATCH_EXTENSION)
    .replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
}

export const subjectOf = ({id, prompt}: Task): string => oneLine(`${id}: ${prompt}`, 72)

export function subjectOfPatch(file: string): string {
  return /^Subject: (?:\[PATCH\] )?(.+)$/m.exec(fs.readFileSync(file, 'utf8'))?.[1] ?? idOfPatch(file)
}

/** Writes the change between two commits in a form that `git apply` and `git am` take. False if there is none. */
export async function writePatch(
  git: Git,
  [base, commit]: [string, string],
  subject: string,
  file: string,
): Promise<boolean> {
  const draft = `${file}.part`
  try {
    // Through a file, since the change need not be UTF-8.
    await git(['diff-tree', '-p', '--binary', '--full-index', `--output=${draft}`, base, commit])
    const change = fs.readFileSync(draft)
    if (change.length === 0) return false
    const author = await git(['log', '-1', '--no-show-signature', '--format=%an <%ae>', commit])
    fs.writeFileSync(
      draft,
      Buffer.concat([Buffer.from(`From: ${author}\nSubject: [PATCH] ${subject}\n\n---\n`), change]),
    )
    fs.renameSync(draft, file)
    return true
  } finally {
    fs.rmSync(draft, {force: true})
  }
}
