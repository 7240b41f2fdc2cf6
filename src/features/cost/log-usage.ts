import fs from 'node:fs'
import {crc32} from 'node:zlib'
import {bytesBefore, firstLineOf, scanLines} from '../../platform/lines.js'
import type {LogFormat} from './log-formats.js'
import {fitsRow, type RequestKind, RowWriter} from './rows.js'

/** The requests in one log, and what is needed to go on reading it. */
export interface LogUsage {
  file: string
  session: string
  cwd?: string
  branch?: string
  kinds: RequestKind[]
  rows: Uint32Array
  damagedLines: number
  /** Changes whenever the file does. */
  stamp: string
  /** How far it was read, and a checksum of the bytes just before that. */
  offset: number
  tail: number
}

const tailOf = (file: string, end: number): number => crc32(bytesBefore(file, end))

function isSameKind(a: RequestKind, b: RequestKind): boolean {
  const [x, y] = [a.labels, b.labels]
  const isSameUse = a.model === b.model && a.provider === b.provider && a.isEstimated === b.isEstimated
  const isSamePlace = x.user === y.user && x.repo === y.repo && x.branch === y.branch
  return isSameUse && isSamePlace && JSON.stringify(x.tags) === JSON.stringify(y.tags)
}

function unread(file: string, format: LogFormat): LogUsage {
  const {cwd, branch, session = format.sessionOf(file)} = format.read(firstLineOf(file), file) ?? {}
  return {
    file,
    session,
    cwd,
    branch,
    kinds: [],
    rows: new Uint32Array(),
    damagedLines: 0,
    stamp: '',
    offset: 0,
    tail: 0,
  }
}

/** `earlier` itself if the file is unchanged. Of a file that has only grown, only the new lines are read. */
export function readLogUsage(file: string, format: LogFormat, earlier?: LogUsage): LogUsage {
  const {size, ctimeMs} = fs.statSync(file)
  const stamp = `${size}:${ctimeMs}`
  if (earlier?.stamp === stamp) return earlier
  const hasGrown = earlier && size > earlier.offset && tailOf(file, earlier.offset) === earlier.tail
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
    const at = log.kinds.findLastIndex((kind) => isSameKind(kind, request.kind))
    writer.add(request, at >= 0 ? at : log.kinds.push(request.kind) - 1)
    return true
  }
  const offset = scanLines(file, '"usage"', visit, log.offset)
  return {...log, rows: writer.finish(), offset, tail: tailOf(file, offset)}
}
