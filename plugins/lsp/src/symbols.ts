// What `lsp definition` and `lsp references` share.
import path from 'node:path'
import {Args, Flags} from '@oclif/core'
import type {Conversation, PluginContext} from 'cc-agent/plugin'
import type {
  Location,
  LocationLink,
  Position,
  ProtocolConnection,
  TextDocumentPositionParams,
} from 'vscode-languageserver-protocol/node'
import {fileOf, uriOf} from './documents.js'
import {linesOf, MAX_FILE_BYTES, readSource, shownPath} from './files.js'
import {serverFor} from './servers.js'

const MAX_PLACES = 100
/** The first places may be in comments or strings, where a server finds no symbol. */
const MAX_TRIES = 10

export const SYMBOL_ARGS = {
  file: Args.string({description: 'A file that has the symbol', required: true}),
  symbol: Args.string({description: 'Its name', required: true}),
}
export const SYMBOL_FLAGS = {line: Flags.integer({description: 'Its line there, if the name has several meanings'})}

/** Each command is bundled with its own copy of the protocol, so a request goes by its method's name, not its type. */
type Ask = (
  rpc: ProtocolConnection,
  place: TextDocumentPositionParams,
) => Promise<Location | (Location | LocationLink)[] | null>

/** Where a name stands as a whole word, nearest to `line` first. Models count columns badly, so none is asked for. */
function positionsOf(symbol: string, text: string, line = 1): Position[] {
  const name =
    symbol
      .replace(/\(.*\)$/, '')
      .split(/\.|::|->/)
      .at(-1) ?? ''
  const word = new RegExp(`(?<![\\p{L}\\d_$])${name.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}(?![\\p{L}\\d_$])`, 'gu')
  return linesOf(name ? text : '')
    .flatMap((each, at) => [...each.matchAll(word)].map(({index}) => ({line: at, character: index})))
    .sort((a, b) => Math.abs(a.line + 1 - line) - Math.abs(b.line + 1 - line))
}

function describe(places: (Location | LocationLink)[], cwd: string, mayRead: Conversation['mayRead']): string[] {
  const found = places.map((place) =>
    'uri' in place
      ? {file: fileOf(place.uri), ...place.range.start}
      : {file: fileOf(place.targetUri), ...place.targetSelectionRange.start},
  )
  const readable = found.filter(({file}) => mayRead(file))
  const rows = readable.slice(0, MAX_PLACES).map(({file, line, character}) => {
    const text = linesOf(readSource(file) ?? '')[line] ?? ''
    return `${shownPath(file, cwd)}:${line + 1}:${character + 1}: ${text.trim().slice(0, 200)}`
  })
  if (readable.length > MAX_PLACES) rows.push(`… and ${readable.length - MAX_PLACES} more`)
  if (readable.length < found.length) rows.push(`${found.length - readable.length} left out by the read rules`)
  return rows
}

/** Asks the file's server about a symbol, and gives a line for each place in the answer. */
export async function findPlaces(
  {cc: conversation, ccContext: cc}: {cc?: Conversation; ccContext: PluginContext},
  {file: typed, symbol, line}: {file: string; symbol: string; line?: number},
  ask: Ask,
): Promise<string> {
  const file = path.resolve(cc.cwd, typed)
  const mayRead = (each: string): boolean => conversation?.mayRead(each) ?? true
  if (!mayRead(file)) throw new Error(`The read rules keep ${typed} from the model.`)
  const text = readSource(file)
  if (text === undefined) throw new Error(`${typed} is not a file of at most ${MAX_FILE_BYTES} bytes. Check the path.`)
  const positions = positionsOf(symbol, text, line).slice(0, MAX_TRIES)
  if (positions.length === 0)
    throw new Error(`${typed} does not have "${symbol}". Name a file that uses or defines it.`)
  const server = serverFor(file, cc)
  if (typeof server === 'string') throw new Error(server)
  const places = await server.use(cc, async ({rpc, documents}) => {
    await documents.show(file, text)
    // Until it has checked the file, a server may not have read the project.
    await documents.diagnose(file)
    for (const position of positions) {
      const found = [(await ask(rpc, {textDocument: {uri: uriOf(file)}, position})) ?? []].flat()
      if (found.length > 0) return found
    }
    return []
  })
  return describe(places, cc.cwd, mayRead).join('\n') || `${server.definition.name} finds nothing for "${symbol}".`
}
