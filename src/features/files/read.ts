import fs from 'node:fs'
import {CcError} from '../../core/errors.js'
import {imageTypeOf} from '../../core/image.js'
import {clip, plural} from '../../core/text.js'
import type {ToolContext, ToolOutput} from '../../core/tool.js'
import {decodeText, encodingOf, resolveLinks} from '../../platform/files.js'
import {isBinary, missing, regularFile, SNIFF_BYTES, shown, stampOf} from '../../platform/inspect.js'
import {MAX_EDIT_BYTES} from './draft.js'
import {readImage} from './image.js'

export const MAX_READ_LINES = 2000
export const MAX_LINE_CHARACTERS = 2000
export const MAX_READ_CHARACTERS = 60_000
const CHUNK_BYTES = 64 * 1024

export interface LineRange {
  offset?: number
  limit?: number
}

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

/** Numbers the lines in a range. Memory stays small however long the file or a line is. */
async function page(pieces: AsyncIterable<string> | string[], range: LineRange) {
  const first = Math.max(1, range.offset ?? 1)
  const most = Math.min(range.limit ?? MAX_READ_LINES, MAX_READ_LINES)
  const lines: string[] = []
  let [number, line, characters] = [1, '', 0]
  const endLine = (): void => {
    if (number >= first) {
      const text = line.replace(/\r$/, '')
      const cut = text.length > MAX_LINE_CHARACTERS ? ' [line cut; see the rest with run_shell]' : ''
      lines.push(`${number}\t${clip(text, MAX_LINE_CHARACTERS)}${cut}`)
      characters += lines.at(-1)?.length ?? 0
    }
    number++
    line = ''
  }
  for await (const piece of pieces)
    for (let at = 0; at < piece.length; ) {
      if (lines.length >= most || characters >= MAX_READ_CHARACTERS) return {first, lines, total: undefined}
      const newline = piece.indexOf('\n', at)
      const end = newline < 0 ? piece.length : newline
      if (line.length <= MAX_LINE_CHARACTERS + 1) line += piece.slice(at, end)
      if (newline >= 0) endLine()
      at = end + 1
    }
  if (line !== '') endLine()
  return {first, lines, total: number - 1}
}

async function readLines(
  file: string,
  pieces: AsyncIterable<string> | string[],
  range: LineRange,
): Promise<ToolOutput> {
  const {first, lines, total} = await page(pieces, range)
  if (total === 0) return {text: '(The file is empty.)'}
  if (total !== undefined && lines.length === 0)
    throw new CcError(`The file has only ${plural(total, 'line')}. Give a smaller offset.`)
  const content = lines.map((line) => line.slice(line.indexOf('\t') + 1)).join('\n')
  const more = total === undefined ? [`(More follows. Go on with offset ${first + lines.length}.)`] : []
  return {
    text: [...lines, ...more].join('\n'),
    hookResponse: {file: {filePath: file, content, numLines: lines.length, startLine: first, totalLines: total}},
  }
}

export async function readFile(file: string, range: LineRange, context: ToolContext): Promise<ToolOutput> {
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
    if (isBinary(head))
      throw new CcError(`${name} is a binary file of ${plural(stats.size, 'byte')}. Inspect it with run_shell.`)
    const cells =
      /\.ipynb$/i.test(file) && stats.size <= MAX_EDIT_BYTES
        ? (await import('./cells.js')).showCells(decodeText(fs.readFileSync(file)))
        : undefined
    return await readLines(file, cells ? [cells] : piecesOf(fd, head, context.signal), range)
  } finally {
    fs.closeSync(fd)
  }
}
