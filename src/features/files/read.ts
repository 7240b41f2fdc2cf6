import fs from 'node:fs'
import {CcError} from '../../core/errors.js'
import {imageTypeOf} from '../../core/image.js'
import {moreNote} from '../../core/numbered-page.js'
import {plural} from '../../core/text.js'
import type {ToolOutput} from '../../core/tool.js'
import type {CallContext} from '../../engine/registry.js'
import {decodeText, encodingOf, resolveLinks} from '../../platform/files.js'
import {isBinary, missing, regularFile, SNIFF_BYTES, shown, stampOf} from '../../platform/inspect.js'
import {MAX_EDIT_BYTES} from './draft.js'
import {readImage} from './image.js'
import {type LineRange, type Page, page} from './page.js'

const CHUNK_BYTES = 64 * 1024
/** At some three bytes a token, one read takes at most a quarter of the window. */
const BYTES_PER_WINDOW_TOKEN = 0.75

function* chunksOf(fd: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
  for (let size = fs.readSync(fd, buffer); size > 0; size = fs.readSync(fd, buffer)) yield buffer.subarray(0, size)
}

/** The file's text piece by piece, giving way to other work so that a huge one can be interrupted. */
async function* piecesOf(fd: number, head: Buffer, signal: AbortSignal): AsyncGenerator<string> {
  const decoder = new TextDecoder(encodingOf(head))
  for (const chunk of chunksOf(fd)) {
    yield decoder.decode(chunk, {stream: true})
    if (chunk.length === CHUNK_BYTES) await new Promise(setImmediate)
    signal.throwIfAborted()
  }
  yield decoder.decode()
}

function shownPage(file: string, size: number, {first, lines, total}: Page): ToolOutput {
  if (total === 0) return {text: '(The file is empty.)'}
  if (total !== undefined && lines.length === 0)
    throw new CcError(`The file has only ${plural(total, 'line')}. Give a smaller offset.`)
  const content = lines.map((line) => line.slice(line.indexOf('\t') + 1)).join('\n')
  const next = first + lines.length
  const length = total === undefined ? plural(size, 'byte') : plural(total, 'line')
  const more = next > (total ?? next) ? [] : [moreNote(length, next)]
  return {
    text: [...lines, ...more].join('\n'),
    hookResponse: {file: {filePath: file, content, numLines: lines.length, startLine: first, totalLines: total}},
  }
}

/** The plots go with the lines that stand for them. */
async function readNotebook(file: string, range: LineRange, maxBytes: number): Promise<ToolOutput | undefined> {
  const {showCells, MAX_PLOTS} = await import('./cells.js')
  const cells = showCells(decodeText(fs.readFileSync(file)))
  if (!cells?.text) return undefined
  const plots = [...cells.plots].filter(([line]) => line >= (range.offset ?? 1))
  const untilTooMany = (plots[MAX_PLOTS]?.[0] ?? Infinity) - Math.max(1, range.offset ?? 1)
  const shown = await page([cells.text], {...range, limit: Math.min(range.limit ?? Infinity, untilTooMany)}, maxBytes)
  const images = plots.filter(([line]) => line < shown.first + shown.lines.length).map(([, plot]) => plot)
  return {...shownPage(file, cells.text.length, shown), images}
}

export async function readFile(
  file: string,
  range: LineRange & {pages?: string},
  context: CallContext,
): Promise<ToolOutput> {
  const stats = regularFile(file, context)
  if (!stats) throw missing(file, context)
  const name = shown(file, context)
  const fd = fs.openSync(file, 'r')
  try {
    context.state.seenFiles.set(resolveLinks(file), stampOf(stats))
    const buffer = Buffer.alloc(SNIFF_BYTES)
    const head = buffer.subarray(0, fs.readSync(fd, buffer, 0, SNIFF_BYTES, 0))
    const mediaType = imageTypeOf(head)
    if (mediaType) return readImage(fd, name, mediaType, stats.size)
    const maxBytes = (await context.conversation.models.contextWindow()) * BYTES_PER_WINDOW_TOKEN
    if (head.toString('latin1', 0, 5) === '%PDF-') {
      if (stats.size > MAX_EDIT_BYTES)
        throw new CcError(`${name} is over the limit of ${MAX_EDIT_BYTES} bytes for a PDF. Try pdftotext in run_shell.`)
      const text = await (await import('./pdf.js')).pdfText(fs.readFileSync(file), name, range.pages)
      return shownPage(file, stats.size, await page([text], range, maxBytes))
    }
    if (range.pages) throw new CcError(`pages is for a PDF, which ${name} is not. Use offset and limit.`)
    if (isBinary(head))
      throw new CcError(`${name} is a binary file of ${plural(stats.size, 'byte')}. Inspect it with run_shell.`)
    const isNotebook = /\.ipynb$/i.test(file) && stats.size <= MAX_EDIT_BYTES
    const cells = isNotebook ? await readNotebook(file, range, maxBytes) : undefined
    return cells ?? shownPage(file, stats.size, await page(piecesOf(fd, head, context.signal), range, maxBytes))
  } finally {
    fs.closeSync(fd)
  }
}
