import type {Env} from '../../../core/host.js'
import {clip} from '../../../core/text.js'
import type {Tool} from '../../../core/tool.js'
import type {ListedTool} from '../client/link.js'
import {qualifiedName} from '../names.js'
import type {Server} from '../server.js'
import {outputOf, resultParts} from './content.js'
import {adaptSchema} from './schema.js'

export const MAX_DESCRIPTION_LENGTH = 2048

/** An editor's diff tabs are for `cc` to drive, as part of an approval. */
const EDITOR_ONLY = /^(openDiff|openMultiDiff|close_tab|closeAllDiffTabs)$/

function adaptTool(server: Server, listed: ListedTool, name: string, env: Env): Tool {
  const {schema, restore} = adaptSchema(listed.inputSchema)
  return {
    name,
    description: clip(
      listed.description?.trim() || `${listed.name}, from ${server.name}`,
      MAX_DESCRIPTION_LENGTH,
    ).toWellFormed(),
    schema,
    server: server.label,
    effects: () => [{kind: 'mcp', server: server.name, tool: listed.name}],
    subject: (input) => (Object.keys(input).length > 0 ? JSON.stringify(input) : ''),
    async run(input, {signal, callId, approver, emit}) {
      const call = {name: listed.name, arguments: restore(input)}
      const notes: string[] = []
      const caller = {callId, approver, emit, note: (text: string) => void notes.push(text)}
      const result = await server.request((client, options) => client.callTool(call, options), signal, caller)
      return {...outputOf([...notes, ...resultParts(result)], env), isError: result.isError === true}
    },
  }
}

/** The tools of every server, under names and schemas that any provider takes. */
export function serverTools(servers: readonly Server[], env: Env): Tool[] {
  const taken = new Set<string>()
  return servers.flatMap((server) =>
    server.tools
      .filter(({name}) => !(server.name === 'ide' && EDITOR_ONLY.test(name)))
      // A name that needs no change keeps it, whichever order the server lists in.
      .sort((a, b) => Number(/[^\w-]/.test(a.name)) - Number(/[^\w-]/.test(b.name)) || (a.name < b.name ? -1 : 1))
      .map((listed) => adaptTool(server, listed, qualifiedName(server.label, listed.name, taken), env)),
  )
}
