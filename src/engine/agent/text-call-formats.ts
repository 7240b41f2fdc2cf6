// The ways in which models write a tool call when their server fails to turn it into one.
import {isJsonObject, type JsonObject, tryParseJson} from '../../core/json.js'

export interface WrittenCall {
  name: string
  input: JsonObject
}

/** What a format read, and where in the text that ends. */
export interface Reading {
  calls: WrittenCall[]
  end: number
}

export interface Format {
  /** Where a call starts. Its first group, if any, is the tool's name. */
  opener: RegExp
  /** Ordinary text can look like this, so it counts only when it is whole and names a real tool. */
  isPlain?: boolean
  read(text: string, at: number, name: string): Reading | undefined
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  const sticky = new RegExp(pattern.source, 'y')
  sticky.lastIndex = at
  return sticky.exec(text)
}

/** Models put real line breaks in strings, and commas before a closing bracket. */
function jsonAt(text: string, from: number): {value: unknown; end: number} | undefined {
  const lead = matchAt(/\s*(?:```(?:json)?\s*)?(?=[[{])/, text, from)?.[0]
  if (lead === undefined) return undefined
  const pieces: string[] = []
  for (let at = from + lead.length, depth = 0, inString = false; at < text.length; at++) {
    const character = text.charAt(at)
    if (inString) {
      if (character === '\\') pieces.push(character + text.charAt(++at))
      else pieces.push(character < ' ' ? JSON.stringify(character).slice(1, -1) : character)
      inString = character !== '"'
    } else if (character.trim() !== '') {
      const closes = character === '}' || character === ']'
      if (closes && pieces.at(-1) === ',') pieces.pop()
      pieces.push(character)
      inString = character === '"'
      if (character === '{' || character === '[') depth++
      if (!closes || --depth > 0) continue
      const fence = lead.includes('`') ? (matchAt(/\s*```/, text, at + 1)?.[0].length ?? 0) : 0
      return {value: tryParseJson(pieces.join('')), end: at + 1 + fence}
    }
  }
  return undefined
}

function callOf(value: unknown): WrittenCall | undefined {
  if (!isJsonObject(value)) return undefined
  const fields = isJsonObject(value.function) ? value.function : value
  const {name, tool, tool_name, function: named, id: _id, type: _type, ...rest} = fields
  const called = name ?? tool ?? tool_name ?? named
  const [key = 'arguments', ...others] = Object.keys(rest)
  if (
    typeof called !== 'string' ||
    others.length > 0 ||
    !/^(arguments|parameters|params|args|(tool_)?input)$/.test(key)
  )
    return undefined
  const given = rest[key] ?? {}
  const input = typeof given === 'string' ? tryParseJson(given) : given
  return isJsonObject(input) ? {name: called, input} : undefined
}

const readObjects: Format['read'] = (text, at) => {
  const json = jsonAt(text, at)
  if (!json) return undefined
  const listed = isJsonObject(json.value) ? (json.value.tool_calls ?? json.value) : json.value
  const calls = [listed].flat().map(callOf)
  return calls.length > 0 && calls.every((call) => call !== undefined) ? {calls, end: json.end} : undefined
}

const readArguments: Format['read'] = (text, at, name) => {
  const json = jsonAt(text, at)
  return json && isJsonObject(json.value) ? {calls: [{name, input: json.value}], end: json.end} : undefined
}

/** Each value stays text: the tool's schema decides later what it stands for. */
function readTags(open: RegExp, close: string, last: RegExp): Format['read'] {
  return (text, from, name) => {
    const entries: [string, string][] = []
    let at = from
    for (let tag = matchAt(open, text, at); tag; tag = matchAt(open, text, at)) {
      const end = text.indexOf(close, at + tag[0].length)
      if (end < 0) return undefined
      entries.push([tag[1] ?? '', text.slice(at + tag[0].length, end).replace(/^\r?\n|\r?\n$/g, '')])
      at = end + close.length
    }
    const ending = matchAt(last, text, at)
    return ending ? {calls: [{name, input: Object.fromEntries(entries)}], end: at + ending[0].length} : undefined
  }
}

const PYTHON_WORDS: Record<string, string> = {True: 'true', False: 'false', None: 'null'}

function pythonValueAt(text: string, at: number): {value: unknown; end: number} | undefined {
  const literal = matchAt(
    /"(?:[^"\\\n]|\\.){0,20000}"|'(?:[^'\\\n]|\\.){0,20000}'|-?[\d.]+|[A-Za-z]{4,5}\b/,
    text,
    at,
  )?.[0]
  if (literal === undefined) return jsonAt(text, at)
  const requote = (piece: string): string => (piece === '"' ? '\\"' : piece === "\\'" ? "'" : piece)
  const json = /^["']/.test(literal) ? `"${literal.slice(1, -1).replace(/\\.|"/g, requote)}"` : literal
  return {value: tryParseJson(PYTHON_WORDS[literal] ?? json), end: at + literal.length}
}

const readKeywords: Format['read'] = (text, from, name) => {
  const entries: [string, unknown][] = []
  const KEY = /\s*(?:,\s*)?(\w+)\s*=\s*/
  let at = from
  for (let key = matchAt(KEY, text, at); key; key = matchAt(KEY, text, at)) {
    const found = pythonValueAt(text, at + key[0].length)
    if (found?.value === undefined) return undefined
    entries.push([key[1] ?? '', found.value])
    at = found.end
  }
  const ending = matchAt(/\s*(?:,\s*)?\)(?:\]|,[ \t]*)?/, text, at)
  return ending ? {calls: [{name, input: Object.fromEntries(entries)}], end: at + ending[0].length} : undefined
}

const readPatch: Format['read'] = (text, at) => {
  const mark = '\n*** End Patch'
  const end = text.indexOf(mark, at) + mark.length
  return end < mark.length ? undefined : {calls: [{name: 'apply_patch', input: {input: text.slice(at, end)}}], end}
}

const readParameters = readTags(/\s*<parameter=([\w.-]+)>/, '</parameter>', /\s*<\/(?:function|tool_call)>/)

/** Of two that start at one place, the earlier in this list is taken. */
export const FORMATS: readonly Format[] = [
  // Qwen3-Coder and Llama 3.1
  {
    opener: /(?:<tool_call>\s*)?<function=([\w.-]+)>/,
    read: (text, at, name) => readParameters(text, at, name) ?? readArguments(text, at, name),
  },
  // Claude and MiniMax
  {
    opener: /<invoke name="([\w.-]+)">/,
    read: readTags(/\s*<parameter name="([\w.-]+)"[^<>]{0,40}>/, '</parameter>', /\s*<\/invoke>/),
  },
  // GLM
  {
    opener: /<tool_call>\s*([\w.-]+)(?=\s*<(?:arg_key|\/tool_call)>)/,
    read: readTags(/\s*<arg_key>([\w.-]+)<\/arg_key>\s*<arg_value>/, '</arg_value>', /\s*<\/tool_call>/),
  },
  // DeepSeek
  {opener: /<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?([\w.-]+)(?:<｜tool▁sep｜>)?/, read: readArguments},
  // Kimi
  {
    opener: /<\|tool_call_begin\|>\s*(?:functions\.)?([\w.-]+):\d+\s*<\|tool_call_argument_begin\|>/,
    read: readArguments,
  },
  // gpt-oss
  {opener: /(?:<\|channel\|>\w+ )?to=functions\.([\w.-]{1,64})[^{\n]{0,60}<\|message\|>/, read: readArguments},
  // Mistral's newer models
  {opener: /\[TOOL_CALLS\]\s*([\w.-]+)(?:\[ARGS\])?/, read: readArguments},
  // Hermes, Qwen, Granite, Llama, Mistral and Phi
  {
    opener:
      /(?:<(?:tool_call|tool_use|function_call)>|<\|(?:tool_call|python_tag)\|>|\[TOOL_(?:CALLS|REQUEST)\]|^functools(?=\[))(?=\s*(?:[[{`]|[\w.-]+\(|$))/,
    read: readObjects,
  },
  {opener: /^(?=\*\*\* Begin Patch\r?$)/, isPlain: true, read: readPatch},
  {
    opener:
      /(?:^[ \t]{0,8}|(?<=[:;] ))(?=(?:\[\s*)?\{\s*"(?:name|tool|tool_name|tool_calls|function|type|id|arguments)")/,
    isPlain: true,
    read: readObjects,
  },
  // Llama 3.2 and Gemma
  {opener: /(?:^\[?|(?<=\), ))([\w.-]{1,64})\((?=\s*\w+\s*=)/, isPlain: true, read: readKeywords},
]

/** The marks around calls, which are neither call nor prose. */
export const WRAPPERS =
  /<\/?(?:\w+:)?(?:tool_calls?|tool_use|function_calls?|function)>|<[|｜][\w▁]{1,40}[|｜]>(?:assistant)?|\[END_TOOL_REQUEST\]/g
