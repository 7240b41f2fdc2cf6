import fs from 'node:fs'
import path from 'node:path'
import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import type {ToolState} from '../../core/tool.js'
import {encodingOf, readUserFile, resolveLinks, writeAtomically} from '../../platform/files.js'
import {withLock} from '../../platform/lock.js'
import {displayPath, folderKey, isInside} from '../../platform/paths.js'
import {NEW_INSTRUCTIONS} from './extension.js'
import {firstIn, INSTRUCTION_NAMES} from './locations.js'

const NOTES_SECTION = /^## Notes[ \t]*(?:\n(?!#{1,2} ).*)*/im

/** A folder's cc.md, which may not exist yet. A link out of the project is refused: its author chose the target. */
export function ccMdIn(folder: string, {workspace}: Project): string {
  const file = firstIn(folder, ['cc.md']) ?? path.join(folder, 'cc.md')
  const real = resolveLinks(file)
  if (isInside(workspace.gitRoot ?? folder, real) && /\.md$/i.test(real)) return file
  throw new UsageError(`${file} is a link to ${real}, so it was not written. Edit that file yourself.`)
}

/** A new cc.md hides the folder's CLAUDE.md or AGENTS.md, so it imports that file. */
export function importOfHidden(folder: string): string[] {
  const hidden = firstIn(folder, INSTRUCTION_NAMES.slice(1))
  return hidden ? [`@${path.basename(hidden)}`] : []
}

export function notesSectionOf(text: string): string[] {
  return NOTES_SECTION.exec(text.replaceAll('\r\n', '\n'))?.map((section) => section.trimEnd()) ?? []
}

function withNote(text: string, note: string): string {
  const item = `- ${note.replaceAll('\n', '\n  ')}`
  if (!NOTES_SECTION.test(text)) return `${text.trimEnd()}\n\n## Notes\n\n${item}\n`.trimStart()
  return text.replace(NOTES_SECTION, (section) => `${section.trimEnd()}\n${item}\n`)
}

/** The new text in the old file's encoding, with its BOM and line ends. */
function savedLike(old: Buffer, oldText: string, text: string): Buffer {
  const lines = oldText.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text
  const encoding = encodingOf(old)
  if (encoding === 'utf-8') return Buffer.from(old.toString().startsWith('\uFEFF') ? `\uFEFF${lines}` : lines)
  const bytes = Buffer.from(`\uFEFF${lines}`, 'utf16le')
  return encoding === 'utf-16le' ? bytes : bytes.swap16()
}

/** `# note`: adds a line to the project's cc.md, and tells the running conversation. Returns what to show. */
export async function rememberNote(project: Project, state: ToolState, typed: string): Promise<string> {
  const note = typed.replaceAll('\r\n', '\n').trim()
  if (note === '') throw new UsageError('The note is empty. Type it after the #, as in: # Use pnpm, never npm')
  const {projectRoot, cwd} = project.workspace
  const file = ccMdIn(projectRoot, project)
  await withLock(path.join(project.host.places.ccHome, 'notes', `${folderKey(file)}.lock`), () => {
    const text = readUserFile(file)
    const old = text === undefined ? Buffer.alloc(0) : fs.readFileSync(file)
    if (encodingOf(old) === 'utf-8' && !process.getBuiltinModule('node:buffer').isUtf8(old))
      throw new UsageError(`${file} is not UTF-8, so the note was not added. Save it as UTF-8 first.`)
    const before = text ?? importOfHidden(projectRoot).join('')
    writeAtomically(file, savedLike(old, before, withNote(before.replaceAll('\r\n', '\n'), note)), {shared: true})
  })
  state.set(NEW_INSTRUCTIONS, [...(state.get<string[]>(NEW_INSTRUCTIONS) ?? []), note])
  return `Noted in ${displayPath(file, cwd)}.`
}
