import type {Hook} from 'cc-agent/plugin'
import {FileChangeType} from 'vscode-languageserver-protocol/node'
import type {Documents} from './documents.js'
import {editedFile, textsBefore} from './edits.js'
import {readSource, shownPath} from './files.js'
import {type Checked, introducedErrors, messageOf} from './introduced.js'
import {NEEDS_TRUST, serverFor} from './servers.js'

const MAX_ERRORS = 20
const MAX_MESSAGE_LENGTH = 300
const UNCHECKED: Checked = {text: '', diagnostics: []}

/** The file with this text, and the other open files beside it where the server can be asked about them. */
async function check(documents: Documents, file: string, text: string | undefined): Promise<Map<string, Checked>> {
  const checked = new Map<string, Checked>()
  if (text !== undefined) {
    await documents.show(file, text)
    checked.set(file, {text, diagnostics: await documents.diagnose(file)})
  }
  for (const other of documents.canPull ? documents.files.filter((each) => each !== file) : [])
    checked.set(other, {text: readSource(other) ?? '', diagnostics: await documents.diagnose(other)})
  return checked
}

const afterEdit: Hook = async (input, cc) => {
  const file = editedFile(input)
  if (!file) return
  const [before, after] = [textsBefore(cc).get(file), readSource(file)]
  textsBefore(cc).delete(file)
  if (after === undefined || after === before) return
  const server = serverFor(file, cc)
  if (server === NEEDS_TRUST) cc.warn(server)
  if (typeof server === 'string') return
  const compare = async ({documents}: {documents: Documents}): Promise<string[]> => {
    const old = await check(documents, file, before)
    if (before === undefined) await documents.report([[file, FileChangeType.Created]])
    return [...(await check(documents, file, after))].flatMap(([each, now]) =>
      introducedErrors(old.get(each) ?? (each === file ? UNCHECKED : now), now).map((error) => {
        const {line, character} = error.range.start
        return `${shownPath(each, cc.cwd)}:${line + 1}:${character + 1}: ${messageOf(error).slice(0, MAX_MESSAGE_LENGTH)}`
      }),
    )
  }
  const errors = await server.use(cc, compare, file).catch(() => [])
  if (errors.length === 0) return
  const more = errors.length > MAX_ERRORS ? [`… and ${errors.length - MAX_ERRORS} more`] : []
  const heading = `${server.definition.name} reports errors that this edit introduced:`
  return {hookSpecificOutput: {additionalContext: [heading, ...errors.slice(0, MAX_ERRORS), ...more].join('\n')}}
}

export default afterEdit
