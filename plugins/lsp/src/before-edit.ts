import type {Hook} from 'cc-agent/plugin'
import {editedFile, textsBefore} from './edits.js'
import {readSource} from './files.js'

/** Only notes the text: the edit may yet be refused, and no server should start for that. */
const beforeEdit: Hook = (input, cc) => {
  const file = editedFile(input)
  if (file) textsBefore(cc).set(file, readSource(file))
  return undefined
}

export default beforeEdit
