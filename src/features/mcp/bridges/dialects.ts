import {pathToFileURL} from 'node:url'
import {type JsonObject, tryParseJson, valueAt} from '../../../core/json.js'

/** Lines count from 0, as the editors send them. */
export interface Selection {
  file: unknown
  text: unknown
  range: unknown
}

export interface Diagnostic {
  severity: string
  message: string
  line: number
}

export interface Proposal {
  path: string
  before: string
  after: string
  title: string
}

export type Review = {accepted: true; text: string | undefined} | {accepted: false; comments?: string}

/** The editor, as a dialect needs it. */
export interface Wire {
  /** The text blocks of a tool's result. Rejects when the editor has no such tool. */
  call(tool: string, input: JsonObject): Promise<string[]>
  latest(notification: string): JsonObject | undefined
}

/** How one family of editor extensions names and shapes the same three things. */
export interface Dialect {
  selection(wire: Wire): Promise<Selection>
  diagnostics(wire: Wire, file: string): Promise<Diagnostic[]>
  /** Undefined when the person gave no answer there. */
  review(wire: Wire, proposal: Proposal): Promise<Review | undefined>
  closeReview?(wire: Wire, proposal: Proposal): Promise<unknown>
}

const SEVERITIES = ['error', 'warning', 'information', 'hint']

const jsonOf = ([text = '']: string[]): unknown => tryParseJson(text)
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

function diagnosticOf(value: unknown, lineKey: string): Diagnostic {
  const severity = valueAt(value, 'severity')
  return {
    severity: typeof severity === 'number' ? (SEVERITIES[severity] ?? 'hint') : String(severity).toLowerCase(),
    message: String(valueAt(value, 'message')),
    line: Number(valueAt(value, lineKey)) || 0,
  }
}

export const CHAINLESSCHAIN: Dialect = {
  async selection(wire) {
    const found = jsonOf(await wire.call('getSelection', {}))
    return {file: valueAt(found, 'file'), text: valueAt(found, 'text'), range: valueAt(found, 'selection')}
  },
  async diagnostics(wire, path) {
    const found = valueAt(jsonOf(await wire.call('getDiagnostics', {path})), 'diagnostics')
    return listOf(found)
      .filter((one) => (valueAt(one, 'file') ?? path) === path)
      .map((one) => diagnosticOf(one, 'line'))
  },
  async review(wire, {path, before, after, title}) {
    const answer = jsonOf(await wire.call('openDiff', {path, originalText: before, modifiedText: after, title}))
    const [outcome, text, comments] = ['outcome', 'finalText', 'comments'].map((key) => valueAt(answer, key))
    if (outcome === 'accepted') return {accepted: true, text: typeof text === 'string' ? text : undefined}
    if (outcome !== 'rejected' && outcome !== 'changes-requested') return undefined
    const remarks = [comments ?? []].flat().map((one) => (typeof one === 'string' ? one : JSON.stringify(one)))
    return {accepted: false, comments: remarks.join('\n') || undefined}
  },
}

export const CLAUDE_CODE: Dialect = {
  async selection(wire) {
    const found = wire.latest('selection_changed') ?? jsonOf(await wire.call('getCurrentSelection', {}))
    return {file: valueAt(found, 'filePath'), text: valueAt(found, 'text'), range: valueAt(found, 'selection')}
  },
  async diagnostics(wire, path) {
    const files = listOf(jsonOf(await wire.call('getDiagnostics', {uri: pathToFileURL(path).href})))
    return files
      .flatMap((file) => listOf(valueAt(file, 'diagnostics')))
      .map((one) => diagnosticOf(one, 'range.start.line'))
  },
  async review(wire, {path, after, title}) {
    const input = {old_file_path: path, new_file_path: path, new_file_contents: after, tab_name: title}
    const [outcome, text] = await wire.call('openDiff', input)
    if (outcome === 'FILE_SAVED') return {accepted: true, text}
    return outcome === 'DIFF_REJECTED' ? {accepted: false} : undefined
  },
  closeReview: (wire, {title}) => wire.call('close_tab', {tab_name: title}),
}
