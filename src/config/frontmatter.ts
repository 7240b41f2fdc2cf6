import {UsageError} from '../core/errors.js'
import {tryParseJson} from '../core/json.js'
import {splitToolList} from '../core/tool-names.js'

/**
 * The text after each top-level key, as written. Strict YAML rejects much of what people write,
 * so a value is read only when it is asked for, as the type that its reader expects.
 */
export type Fields = ReadonlyMap<string, string>

const FENCED = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/
const UNCLOSED = /^\s*---[ \t]*\n[\w-]+:/
const KEY = /^([ \t]*)["']?([\p{L}_][\p{L}\d_-]*)["']?[ \t]*[:：](.*)$/su
const QUOTED = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?:\s+#.*)?$/s
const QUOTED_OR_COMMENT = /(?<![^\s[,])("(?:[^"\\]|\\.)*"|'[^']*')|(?:^|\s)#(?:\s.*)?$/gs
const FLOW_ITEM = /(?:(?<!\\)"(?:[^"\\]|\\.)*"|'[^']*'|\([^()]*\)|[^,])+/g

/** `allowed-tools`, `allowedTools` and `Allowed_Tools` are one key. */
export function fieldKey(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '')
}

function entriesOf(block: string): Map<string, string> {
  const fields = new Map<string, string>()
  let current: {key: string; indent: number} | undefined
  for (const line of block.split('\n')) {
    const [, margin = '', key, value = ''] = KEY.exec(line) ?? []
    if (key !== undefined && margin.length <= (current?.indent ?? margin.length)) {
      current = {key: fieldKey(key), indent: margin.length}
      fields.set(current.key, value)
    } else if (current && !line.startsWith('#')) fields.set(current.key, `${fields.get(current.key)}\n${line}`)
  }
  return fields
}

/** Splits a Markdown file into its fields and its body. Throws when the fields are opened and never closed. */
export function parseFrontmatter(source: string): {fields: Fields; body: string} {
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const [fenced, block = ''] = FENCED.exec(text) ?? []
  if (fenced === undefined && UNCLOSED.test(text))
    throw new UsageError('its frontmatter is never closed. Add a line of --- after the last field.')
  const fields = entriesOf(block)
  // Prose between two rules is part of the body.
  const isFrontmatter = fenced !== undefined && (fields.size > 0 || !/^\s*[^#\s]/m.test(block))
  return {fields, body: (isFrontmatter ? text.slice(fenced.length) : text).trim()}
}

function unquote(text: string): string {
  const quoted = QUOTED.exec(text)?.[1]
  if (quoted === undefined) return text
  if (quoted.startsWith("'")) return quoted.slice(1, -1).replaceAll("''", "'")
  return (tryParseJson(quoted) as string | undefined) ?? quoted.slice(1, -1)
}

/** Only a `#` with a space on each side starts a comment, so that "Fix issue #12" stays whole. */
function withoutComment(line: string): string {
  return (QUOTED.test(line) ? line : line.replace(QUOTED_OR_COMMENT, '$1')).trim()
}

function linesOf(fields: Fields, key: string): string[] | undefined {
  return fields
    .get(fieldKey(key))
    ?.split('\n')
    .map((line) => line.trim())
}

/** Undefined when the field is absent or empty. */
export function stringField(fields: Fields, key: string): string | undefined {
  const lines = linesOf(fields, key) ?? []
  const block = /^([|>])[-+\d]*$/.exec(withoutComment(lines[0] ?? ''))?.[1]
  const joined = lines.join(' ').trim()
  if (block)
    return (
      lines
        .slice(1)
        .join(block === '|' ? '\n' : ' ')
        .trim() || undefined
    )
  return (QUOTED.test(joined) ? unquote(joined) : lines.map(withoutComment).join(' ').trim()) || undefined
}

export function booleanField(fields: Fields, key: string): boolean | undefined {
  const word = stringField(fields, key)?.toLowerCase() ?? ''
  if (['true', 'yes', 'on', '1'].includes(word)) return true
  return ['false', 'no', 'off', '0'].includes(word) ? false : undefined
}

export function numberField(fields: Fields, key: string): number | undefined {
  const value = Number(stringField(fields, key))
  return Number.isFinite(value) ? value : undefined
}

/** A list of either YAML kind, or text with commas. Undefined when the field is absent or empty; `[]` is a list. */
export function listField(fields: Fields, key: string): string[] | undefined {
  const lines = (linesOf(fields, key) ?? []).map(withoutComment).filter(Boolean)
  const items = lines[0]?.startsWith('-')
    ? lines.map((line) => line.replace(/^-/, ''))
    : stringField(fields, key)
        ?.replace(/^\[(.*)\]$/s, '$1,')
        .concat(' ')
        .match(FLOW_ITEM)
  return items?.map((item) => unquote(item.trim())).filter(Boolean)
}

/** Tool names and rules, such as `Read, Bash(git add *) Edit`. */
export function toolListField(fields: Fields, key: string): string[] | undefined {
  return listField(fields, key)?.flatMap(splitToolList)
}
