import {tryParseJson} from '../core/json.js'

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n([\s\S]*?)\n?[ \t]*\1[ \t]*$/gm

/** The whole reply, or else its last code fence that holds JSON. */
export function jsonIn(reply: string): unknown {
  const fences = [...reply.replaceAll('\r\n', '\n').matchAll(FENCED)].map((match) => match[2] ?? '')
  return [reply.trim(), ...fences.reverse()].map(tryParseJson).find((value) => value !== undefined)
}
