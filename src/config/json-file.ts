import fs from 'node:fs'
import {
  applyEdits,
  findNodeAtLocation,
  type JSONVisitor,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser'
import {UsageError} from '../core/errors.js'
import {isJsonObject, type JsonObject} from '../core/json.js'
import {lineAt} from '../core/text.js'
import {readUserFile, writeAtomically} from '../platform/files.js'
import {withLock} from '../platform/lock.js'

const MAX_JSON_DEPTH = 100
export type JsonPath = (string | number)[]

const LENIENT = {allowTrailingComma: true, allowEmptyContent: true}

function assertShallow(text: string, name: string): void {
  let depth = 0
  for (const [token] of text.matchAll(/"(?:[^"\\\n]+|\\.)*"?|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth++
    else if (token === ']' || token === '}') depth--
    if (depth > MAX_JSON_DEPTH)
      throw new UsageError(`${name} is nested over ${MAX_JSON_DEPTH} levels deep. Flatten it.`)
  }
}

/** JSON as people write it, with comments and trailing commas. Empty text is undefined. */
export function parseLooseJson(text: string, name: string): unknown {
  assertShallow(text, name)
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, LENIENT)
  const [first] = errors
  if (!first) return value
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase()
  throw new UsageError(`${name}:${lineAt(text, first.offset)}: this is not valid JSON (${cause}). Fix that line.`)
}

export function parseJsonObject(text: string, name: string): JsonObject {
  const value = parseLooseJson(text, name) ?? {}
  if (!isJsonObject(value)) throw new UsageError(`${name}:1: this must be a JSON object. Wrap its settings in { }.`)
  return value
}

/** The line of the value at `path`, for messages. */
export function lineOf(text: string, path: JsonPath): number {
  const tree = parseTree(text, [], LENIENT)
  return lineAt(text, (tree && findNodeAtLocation(tree, path))?.offset ?? 0)
}

/** Throws if a key whose dotted path matches is written twice, since the second would replace the first unseen. */
export function refuseRepeatedKeys(text: string, name: string, paths: RegExp): void {
  const seen = new Set<string>()
  const onObjectProperty: JSONVisitor['onObjectProperty'] = (key, offset, _length, _line, _column, parent) => {
    const path = [...parent(), key].join('.')
    if (seen.has(path) && paths.test(path))
      throw new UsageError(
        `${name}:${lineAt(text, offset)}: "${key}" is set twice, so the first would be lost. Merge the two.`,
      )
    seen.add(path)
  }
  visit(text, {onObjectProperty}, LENIENT)
}

/** An undefined value removes; an index of -1 appends. */
export interface JsonEdit {
  path: JsonPath
  value: unknown
}

/**
 * Changes some values and leaves the rest of the file as it was, comments included.
 * `plan` sees the current values under a lock, so concurrent edits are all kept.
 */
export async function editJsonFile(
  file: string,
  plan: (current: JsonObject) => JsonEdit[],
  {shared = false} = {},
): Promise<void> {
  await withLock(`${file}.lock`, () => {
    const original = readUserFile(file)
    const edits = plan(parseJsonObject(original ?? '', file))
    if (edits.length === 0) return
    let text = original?.trim() ? original : '{}\n'
    const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? '  '
    const formattingOptions = {insertSpaces: indent[0] === ' ', tabSize: indent.length}
    for (const {path, value} of edits) text = applyEdits(text, modify(text, path, value, {formattingOptions}))
    const hadBom = original !== undefined && fs.readFileSync(file, 'utf8').startsWith('\uFEFF')
    writeAtomically(file, hadBom ? `\uFEFF${text}` : text, {shared})
  })
}
