import {shellQuote} from '../../../core/text.js'

/** What inline code plainly does, as far as its quoted strings show. Code that builds its names is not understood. */
export interface CodeReading {
  /** Shell lines: the commands that it starts, and an `rm` for what it deletes. */
  commands: string[]
  /** Each string that may be a path. */
  paths: string[]
  writes: boolean
}

const MAX_MATCHES = 200
const STRING = String.raw`(?:"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'|\x60[^\x60\\]{0,2000}\x60)`
const STARTS = new RegExp(
  String.raw`\b(?:system|popen|Popen|shell_exec|check_call|check_output|subprocess\.\w+|(?<![\w/)\]]\.)exec(?=\s*\(?\s*["'\x60][\w./-]+ )|(?:exec|execFile|spawn)Sync|execFile|spawn)\s*\(?\s*((?:[[,]?\s*[[]?f?${STRING}){1,50})`,
  'g',
)
const DELETES = new RegExp(
  String.raw`\b(?:rmtree|os\.remove|unlink(?:Sync)?|rm(?:Sync|_rf?|_f)?|File\.delete)\s*(?:\(\s*)?(${STRING})\s*(?:[,);]|$)|Path\((${STRING})\)\.unlink`,
  'g',
)
const WRITES =
  /write|append|dump\(|copy|move|rename|replace\(|symlink|chmod|truncate|file_put|["'](?:[wax]b?\+?|rb?\+)["']|["']>/i
const HOME_FOLDER = /\b(?:homedir\(\)|Path\.home\(\)|Dir\.home|env\.HOME|environ\[["']HOME["']\])\s*[,/+]\s*(["'])\/?/g

const unquoted = (text: string): string => text.slice(1, -1).replace(/\\(["'\\])/g, '$1')

function commandOf(strings: string): string {
  const words = (strings.match(new RegExp(STRING, 'g')) ?? []).map(unquoted)
  return words.length === 1 ? (words[0] ?? '') : words.map(shellQuote).join(' ')
}

export function readCode(written: string): CodeReading {
  const code = written.replace(HOME_FOLDER, '$1~/')
  const found = (pattern: RegExp): string[] =>
    [...code.matchAll(pattern)].slice(0, MAX_MATCHES).map(([, first, second]) => first ?? second ?? '')
  return {
    commands: [
      ...found(STARTS).map(commandOf),
      ...found(DELETES).map((file) => `rm -r -- ${shellQuote(unquoted(file))}`),
    ],
    paths: [...new Set(code.match(/(?<=["'`]>{0,2})[^\s"'`>]{1,300}(?=["'`])/g))].slice(0, 5 * MAX_MATCHES),
    writes: WRITES.test(code.replace(/std(out|err)\.write/g, '')),
  }
}
