import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'
import {clip} from '../../core/text.js'

const MAX_CELL_OUTPUT_CHARACTERS = 2000

export type Notebook = JsonObject & {cells: JsonObject[]}

/** Undefined when the text is not a notebook of format 4. */
export function parseNotebook(text: string): Notebook | undefined {
  const value = tryParseJson(text)
  const isNotebook = isJsonObject(value) && Array.isArray(value.cells) && value.cells.every(isJsonObject)
  return isNotebook ? (value as Notebook) : undefined
}

/** Cells have had ids only since format 4.5. */
export const idOf = (cell: JsonObject, index: number): string =>
  typeof cell.id === 'string' ? cell.id : `cell-${index}`

const joined = (text: unknown): string => [text ?? ''].flat().join('').trimEnd()

function showOutput({text, data, ename, evalue}: JsonObject): string {
  if (ename !== undefined) return `${ename}: ${evalue}`
  return isJsonObject(data) ? joined(data['text/plain'] ?? `(${Object.keys(data).join(', ')})`) : joined(text)
}

export function showCells(text: string): string | undefined {
  return parseNotebook(text)
    ?.cells.map((cell, index) => {
      const outputs = [cell.outputs].flat().filter(isJsonObject).map(showOutput).join('\n')
      const result = outputs && `\n[output]\n${clip(outputs, MAX_CELL_OUTPUT_CHARACTERS)}`
      return `[${cell.cell_type} cell, id ${idOf(cell, index)}]\n${joined(cell.source)}${result}`
    })
    .join('\n')
}
