import fs from 'node:fs'
import {crc32} from 'node:zlib'
import {scanLines} from '../platform/lines.js'
import type {LogFormat} from './log-formats.js'
import {fitsRow, RowWriter} from './rows.js'

const SAMPLE_BYTES = 16 * 1024

/** The requests in one log, and what is needed to go on reading it. */
export interface LogUsage {
  file: string
  session: string
  cwd?: string
  models: [provider: string, model: string][]
  rows: Uint32Array
  damagedLines: number
  /** Changes whenever the file does. */
  stamp: string
  /** How far it was read, and a checksum of the bytes just before that. */
  offset: number
  tail: number
}

function sample(file: string, end: number): Buffer {
  const bytes = Buffer.alloc(Math.min(end, SAMPLE_BYTES))
  const descriptor = fs.openSync(file, 'r')
  try {
    return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, end - bytes.length))
  } finally {
    fs.closeSync(descriptor)
  }
}

function unread(file: string, format: LogFormat): LogUsage {
  const [firstLine = ''] = String(sample(file, SAMPLE_BYTES)).split('\n', 1)
  const about = {file, session: format.sessionOf(file), cwd: format.read(firstLine, file)?.cwd}
  return {...about, models: [], rows: new Uint32Array(), damagedLines: 0, stamp: '', offset: 0, tail: 0}
}

/** `earlier` itself if the file is unchanged. Of a file that has only grown, only the new lines are read. */
export function readLogUsage(file: string, format: LogFormat, earlier?: LogUsage): LogUsage {
  const {size, ctimeMs} = fs.statSync(file)
  const stamp = `${size}:${ctimeMs}`
  if (earlier?.stamp === stamp) return earlier
  const hasGrown = earlier && size > earlier.offset && crc32(sample(file, earlier.offset)) === earlier.tail
  const log = {...(hasGrown ? earlier : unread(file, format)), stamp}
  const writer = new RowWriter(log.rows)
  const visit = (line: string, isWhole: boolean): boolean => {
    const said = format.read(line, file)
    const request = said?.request
    if (!said || (request && !fitsRow(request))) {
      if (isWhole) log.damagedLines++
      return false
    }
    log.cwd ??= said.cwd
    if (!request) return true
    const at = log.models.findIndex(([provider, model]) => model === request.model && provider === request.provider)
    writer.add(request, at >= 0 ? at : log.models.push([request.provider, request.model]) - 1)
    return true
  }
  const offset = scanLines(file, '"usage"', visit, log.offset)
  return {...log, rows: writer.finish(), offset, tail: crc32(sample(file, offset))}
}
