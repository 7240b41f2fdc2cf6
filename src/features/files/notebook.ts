import {applyEdits, type JSONPath, modify} from 'jsonc-parser'
import {CcError} from '../../core/errors.js'
import {newId} from '../../core/ids.js'
import type {JsonObject} from '../../core/json.js'
import {clip} from '../../core/text.js'
import type {ToolContext} from '../../core/tool.js'
import {decodeText} from '../../platform/files.js'
import {missing, shown} from '../../platform/inspect.js'
import {idOf, type Notebook, parseNotebook} from './cells.js'
import {codecOf} from './codec.js'
import {type Draft, draftOf, isKnown, loadForChange, refuseStale} from './draft.js'

export interface NotebookInput {
  notebook_path: string
  cell_id?: string
  new_source?: string
  cell_type?: 'code' | 'markdown'
  edit_mode?: 'replace' | 'insert' | 'delete'
}

function indexOf({cells}: Notebook, id: string | undefined): number {
  const ids = cells.map(idOf)
  const index = ids.indexOf(id ?? '')
  if (index >= 0) return index
  const problem = id ? `There is no cell "${id}"` : 'cell_id is missing'
  throw new CcError(`${problem}. The ids are: ${clip(ids.join(', '), 500) || 'none'}.`)
}

/** Old outputs are dropped, since the new source did not produce them. Keys are sorted, as Jupyter writes them. */
function cellWith(old: JsonObject, {new_source, cell_type}: NotebookInput): JsonObject {
  if (new_source === undefined) throw new CcError('new_source is missing. Give the text of the cell.')
  const type = cell_type ?? old.cell_type ?? 'code'
  const byType =
    type === 'code'
      ? {execution_count: null, outputs: [], attachments: undefined}
      : {execution_count: undefined, outputs: undefined}
  const cell = {metadata: {}, ...old, ...byType, cell_type: type, source: new_source.match(/[^\n]*\n|[^\n]+/g) ?? []}
  return Object.fromEntries(Object.entries(cell).sort(([a], [b]) => (a < b ? -1 : 1)))
}

function plan(notebook: Notebook, input: NotebookInput): {path: JSONPath; cell?: JsonObject; did: string} {
  if (input.edit_mode === 'insert') {
    const index = input.cell_id ? indexOf(notebook, input.cell_id) + 1 : 0
    const cell = cellWith(Number(notebook.nbformat_minor) >= 5 ? {id: newId().slice(0, 8)} : {}, input)
    return {path: ['cells', index], cell, did: `Inserted cell ${idOf(cell, index)}`}
  }
  const index = indexOf(notebook, input.cell_id)
  if (input.edit_mode === 'delete') return {path: ['cells', index], did: `Deleted cell ${input.cell_id}`}
  const cell = cellWith(notebook.cells[index] ?? {}, input)
  return {path: ['cells', index], cell, did: `Replaced cell ${input.cell_id}`}
}

/** Splices one cell into the notebook's text, so that the others keep their bytes. */
export function draftCellEdit(file: string, input: NotebookInput, context: ToolContext): Draft {
  const before = loadForChange(file, context)
  if (!before) throw missing(file, context)
  refuseStale(file, context)
  const name = shown(file, context)
  const text = decodeText(before)
  const {units, unitsOf, bytesOf} = codecOf(before)
  const notebook = unitsOf(text) === units ? parseNotebook(text) : undefined
  if (!notebook) throw new CcError(`${name} is not a valid Jupyter notebook. Use edit_file or write_file.`)

  const {path, cell, did} = plan(notebook, input)
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0]
  const formattingOptions = indent ? {insertSpaces: indent[0] === ' ', tabSize: indent.length} : undefined
  const edits = modify(text, path, cell, {formattingOptions, isArrayInsertion: input.edit_mode === 'insert'})
  const after = bytesOf(unitsOf(applyEdits(text, edits)))
  return draftOf(file, {before, after, report: `${did} in ${name}.`, isKnown: isKnown(file, context)}, context)
}
