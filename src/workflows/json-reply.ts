import {tryParseJson} from '../core/json.js'

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n([\s\S]*?)\n?[ \t]*\1[ \t]*$/gm

/** The whole reply, or else its last code fence that holds JSON. */
export function jsonTextIn(reply: string): string | undefined {
  const fences = [...reply.replaceAll('\r\n', '\n').matchAll(FENCED)].map((match) => match[2] ?? '')
  return [reply.trim(), ...fences.reverse()].find((text) => tryParseJson(text) !== undefined)
}

export function jsonIn(reply: string): unknown {
  return tryParseJson(jsonTextIn(reply) ?? '')
}

/** Valid JSON on one line. Parsing it and writing it again would round long numbers, such as ids. */
export function compactJson(json: string): string {
  return json.replace(/("(?:[^"\\]+|\\.)*")|\s+/g, '$1')
}
