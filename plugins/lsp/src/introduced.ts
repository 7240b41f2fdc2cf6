import {type Diagnostic, DiagnosticSeverity} from 'vscode-languageserver-protocol/node'
import {linesOf} from './files.js'

export interface Checked {
  text: string
  diagnostics: Diagnostic[]
}

export const messageOf = ({message}: Diagnostic): string =>
  (typeof message === 'string' ? message : (message as {value: string}).value).replace(/\s+/g, ' ')

function errorsIn({text, diagnostics}: Checked) {
  const lines = linesOf(text)
  return diagnostics
    .filter(({severity = DiagnosticSeverity.Error}) => severity === DiagnosticSeverity.Error)
    .map((error) => ({error, message: messageOf(error), line: lines[error.range.start.line]?.trim()}))
}

/** The errors that were not there before. Lines move, so an old one is known by its words and its line's text. */
export function introducedErrors(before: Checked, after: Checked): Diagnostic[] {
  const old = errorsIn(before)
  let fresh = errorsIn(after)
  // Of two errors with the same words, the one on an unchanged line is the old one.
  for (const onSameLine of [true, false])
    fresh = fresh.filter(({message, line}) => {
      const at = old.findIndex((each) => each.message === message && (!onSameLine || each.line === line))
      if (at >= 0) old.splice(at, 1)
      return at < 0
    })
  return fresh.map(({error}) => error)
}
