import path from 'node:path'
import type {Project} from '../../config/project.js'
import {UsageError} from '../../core/errors.js'
import {isJsonObject} from '../../core/json.js'
import {folderKey} from '../../platform/paths.js'
import {StoredFile} from '../../platform/stored.js'

export const MAX_NOTES = 1000
const MAX_NOTE_CHARACTERS = 1000
const NOTES_FORMAT = 1

export interface Note {
  category: string
  text: string
}

/** Private notes about one project. Unlike memory files, they reach the model only with a prompt that they match. */
export function notesFile({host, workspace}: Project): string {
  return path.join(host.places.ccHome, 'notes', `${folderKey(workspace.projectRoot)}.json`)
}

const isNote = (value: unknown): value is Note =>
  isJsonObject(value) && typeof value.category === 'string' && typeof value.text === 'string'

export function readNotes(file: string): Note[] {
  const stored = new StoredFile(file, NOTES_FORMAT)
  return stored.readOrRefuse<{notes: Note[]}>(({notes}) => Array.isArray(notes) && notes.every(isNote))?.notes ?? []
}

export async function changeNotes(project: Project, change: (notes: Note[]) => Note[]): Promise<void> {
  const stored = new StoredFile(notesFile(project), NOTES_FORMAT)
  await stored.locked(() =>
    stored.save({project: project.workspace.projectRoot, notes: change(readNotes(stored.file))}),
  )
}

export function addNote(project: Project, note: Note): Promise<void> {
  if (note.category.length + note.text.length > MAX_NOTE_CHARACTERS)
    throw new UsageError(`A note is limited to ${MAX_NOTE_CHARACTERS} characters. Split it, or put it in cc.md.`)
  return changeNotes(project, (notes) => {
    const others = notes.filter(({category, text}) => category !== note.category || text !== note.text)
    if (others.length >= MAX_NOTES)
      throw new UsageError(`A project is limited to ${MAX_NOTES} notes. Make room with /memory remove NUMBER.`)
    return [...others, note]
  })
}
