import {stripVTControlCharacters} from 'node:util'
import {imageTypeOf, MAX_IMAGE_BYTES} from '../../core/image.js'
import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'
import type {ImageBlock} from '../../core/messages.js'
import {clip} from '../../core/text.js'

const MAX_OUTPUT_CHARACTERS = 2000
export const MAX_PLOTS = 8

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

const joined = (text: unknown, between = ''): string => [text ?? ''].flat().join(between).trimEnd()

function plotIn({data}: JsonObject): ImageBlock | undefined {
  if (!isJsonObject(data)) return undefined
  const bytes = Buffer.from(joined(data['image/png'] ?? data['image/jpeg'] ?? data['image/gif']), 'base64')
  const mediaType = bytes.length <= MAX_IMAGE_BYTES ? imageTypeOf(bytes) : undefined
  return mediaType ? {type: 'image', mediaType, data: bytes.toString('base64')} : undefined
}

/** Both ends of a long one: it starts at the cell's line and ends at the cause. */
function showError({ename, evalue, traceback}: JsonObject): string {
  const trace = stripVTControlCharacters(joined(traceback, '\n'))
  const half = MAX_OUTPUT_CHARACTERS / 2
  const shown = trace.length > 2 * half ? `${clip(trace, half)}\n${[...trace].slice(-half).join('')}` : trace
  return `${clip(`${ename}: ${evalue}`, half)}\n${shown}`.trimEnd()
}

function showOutput(output: JsonObject): string {
  const {text, data, ename} = output
  if (ename !== undefined) return showError(output)
  const shown = isJsonObject(data) ? joined(data['text/plain'] ?? `(${Object.keys(data).join(', ')})`) : joined(text)
  return clip(stripVTControlCharacters(shown), MAX_OUTPUT_CHARACTERS)
}

/** A notebook as text, and its plots by the number of the line that stands for each. */
export function showCells(text: string): {text: string; plots: Map<number, ImageBlock>} | undefined {
  const notebook = parseNotebook(text)
  if (!notebook) return undefined
  const lines: string[] = []
  const plots = new Map<number, ImageBlock>()
  const add = (part: string): void => {
    for (const line of part.split('\n')) lines.push(line)
  }
  for (const [index, cell] of notebook.cells.entries()) {
    add(`[${cell.cell_type} cell, id ${idOf(cell, index)}]\n${joined(cell.source)}`)
    const outputs = [cell.outputs].flat().filter(isJsonObject)
    if (outputs.length > 0) add('[output]')
    for (const output of outputs) {
      const plot = plotIn(output)
      add(plot ? '[image]' : showOutput(output))
      if (plot) plots.set(lines.length, plot)
    }
  }
  return {text: lines.join('\n'), plots}
}
