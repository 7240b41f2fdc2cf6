import {UsageError} from '../core/errors.js'
import {isTextList, tryParseJson} from '../core/json.js'
import {splitToolList} from '../core/tool-names.js'
import {readYaml} from './frontmatter-yaml.js'

export interface Field {
  /** The key as it is spelt. */
  name: string
  /** The text after the key. */
  written: string
  /** What YAML makes of it. Undefined when YAML refuses it; the written text is then read leniently. */
  value?: unknown
  repeated?: boolean
}

export type Fields = ReadonlyMap<string, Field>

const FENCED = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/
const UNCLOSED = /^\s*---[ \t]*\n(?:[ \t]*(?:#[^\s].*)?\n)*[ \t]*["']?[\w-]+["']?[ \t]*:/
/** A line that both readers take alike. Most frontmatter has no other, and then `yaml` stays unloaded. */
const PLAIN_LINE = /^([\w-]+:( +([\p{L}\d][^#\t]*|"[^"\\]*"|'[^']*'))?| *- [\p{L}\d][^#\t]*)?$/u
const PROSE_FIELDS = ['description', 'whentouse', 'argumenthint']
/** Trust is given to the lines of these fields, so they count only where they are plainly written. */
export const GRANTING_FIELDS = ['allowed-tools', 'hooks', 'mcpServers']
const KEY = /^([ \t]*)["']?([\p{L}_][\p{L}\d_-]*)["']?[ \t]*[:：](.*)$/su
const QUOTED = /^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?:\s+#.*)?$/s
const QUOTED_OR_COMMENT = /(?<![^\s[,])("(?:[^"\\]|\\.)*"|'[^']*')|(?:^|\s)#(?:\s.*)?$/gs
const FLOW_ITEM = /(?:(?<!\\)"(?:[^"\\]|\\.)*"|'[^']*'|\([^()]*\)|[^,])+/g

/** `allowed-tools`, `allowedTools` and `Allowed_Tools` are one key. */
export function fieldKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, '')
}

const GRANTING_KEYS = GRANTING_FIELDS.map(fieldKey)
export const isGrantingKey = (key: string): boolean => GRANTING_KEYS.includes(fieldKey(key))

function entriesOf(block: string): Map<string, Field> {
  const fields = new Map<string, Field>()
  let current: {field: Field; indent: number} | undefined
  for (const line of block.split('\n')) {
    const [, margin = '', name, written = ''] = KEY.exec(line) ?? []
    if (name !== undefined && margin.length <= (current?.indent ?? margin.length)) {
      current = {field: {name, written, repeated: fields.has(fieldKey(name))}, indent: margin.length}
      fields.set(fieldKey(name), current.field)
    } else if (current && !line.startsWith('#')) current.field.written += `\n${line}`
  }
  return fields
}

/** YAML reads the whole block or, if one line spoils that, each field that it can. */
function fieldsOf(block: string): Map<string, Field> {
  const entries = entriesOf(block)
  if (block.split('\n').every((line) => PLAIN_LINE.test(line))) return entries
  const whole = readYaml(block)
  if (!whole) {
    for (const field of entries.values()) field.value = readYaml(`key: ${field.written}`)?.get('key')
    return entries
  }
  const fields = new Map<string, Field>()
  for (const [name, value] of whole) {
    const key = fieldKey(String(name))
    const entry = entries.get(key)
    if (entry || !isGrantingKey(key)) {
      const written = entry?.written ?? JSON.stringify(value instanceof Map ? Object.fromEntries(value) : (value ?? ''))
      fields.set(key, {name: String(name), written, value: value ?? '', repeated: entry?.repeated || fields.has(key)})
    }
  }
  return fields
}

/** Splits a Markdown file into its fields and its body. Throws when the fields are opened and never closed. */
export function parseFrontmatter(source: string): {fields: Fields; body: string} {
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const [fenced, block = ''] = FENCED.exec(text) ?? []
  if (fenced === undefined && UNCLOSED.test(text))
    throw new UsageError('its frontmatter is never closed. Add a line of --- after the last field.')
  const fields = fieldsOf(block)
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

const linesOf = ({written}: Field): string[] => written.split('\n').map((line) => line.trim())

/** Undefined when the field is absent or empty. */
export function stringField(fields: Fields, key: string): string | undefined {
  const field = fields.get(fieldKey(key))
  if (!field) return undefined
  const {written, value} = field
  // YAML would cut "Fix issue #12" short, and "Bash(echo #1), Write" too.
  const keepsHash = PROSE_FIELDS.includes(fieldKey(key)) ? /^(?!\s*[|>"']).*\s#\S/s : /\([^()\n]*\s#[^()\n]*\)/
  if (typeof value === 'string' && !keepsHash.test(written))
    return (/^\s*["']/.test(written) ? value : value.trim()) || undefined
  const lines = linesOf(field)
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
  const field = fields.get(fieldKey(key))
  if (!field) return undefined
  if (isTextList(field.value)) return field.value.filter(Boolean)
  const lines = linesOf(field).map(withoutComment).filter(Boolean)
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
  const items = listField(fields, key)
  // In brackets, YAML parts `Bash(a, b)` at its comma.
  return items && splitToolList(items.join(', '))
}
