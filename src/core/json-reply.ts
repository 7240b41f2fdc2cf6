import {tryParseJson} from './json.js'

/** The text of each closed code fence. One pass, since a model that has lost its way may open thousands. */
function fencesIn(reply: string): string[] {
  const fences: string[] = []
  let open: {mark: string; lines: string[]} | undefined
  for (const line of reply.split(/\r?\n/))
    if (!open) {
      const mark = /^[ \t]*(`{3,}|~{3,})[^`]*$/.exec(line)?.[1]
      open = mark === undefined ? undefined : {mark, lines: []}
    } else if (line.trimEnd().endsWith(open.mark)) {
      fences.push([...open.lines, line.trimEnd().slice(0, -open.mark.length)].join('\n'))
      open = undefined
    } else open.lines.push(line)
  return fences
}

/** The whole reply, or else its last code fence that holds JSON. */
export function jsonTextIn(reply: string): string | undefined {
  return [reply.trim(), ...fencesIn(reply).reverse()].find((text) => tryParseJson(text) !== undefined)
}

export function jsonIn(reply: string): unknown {
  return tryParseJson(jsonTextIn(reply) ?? '')
}

/** Valid JSON on one line. Parsing it and writing it again would round long numbers, such as ids. */
export function compactJson(json: string): string {
  return json.replace(/("(?:[^"\\]+|\\.)*")|\s+/g, '$1')
}
