import {messageOf} from '../../../core/errors.js'
import type {Env} from '../../../core/host.js'
import {oneLine} from '../../../core/text.js'
import {defineTool, type Tool} from '../../../core/tool.js'
import {unknownServer} from '../config/sources.js'
import type {Server} from '../server.js'
import {outputOf, resourcePart} from './content.js'
import {listResources, readResource} from './descriptions.js'

async function listingOf(server: Server, signal: AbortSignal): Promise<string[]> {
  const [{resources}, templates] = await Promise.all([
    server.request((client, options) => client.listResources(undefined, options), signal),
    // Many servers have resources and no method for templates.
    server
      .request((client, options) => client.listResourceTemplates(undefined, options), signal)
      .catch(() => undefined),
  ])
  const all = [...resources, ...(templates?.resourceTemplates ?? []).map((one) => ({...one, uri: one.uriTemplate}))]
  return all.map(({uri, name, description}) => `${server.name}  ${uri}  ${oneLine(description ?? name, 200)}`)
}

/** None unless a server has resources. */
export function resourceTools(all: readonly Server[], env: Env): Tool[] {
  const servers = all.filter(({hasResources}) => hasResources)
  if (servers.length === 0) return []
  const named = (name: string): Server => {
    const found = servers.find((server) => server.name === name || server.label === name)
    if (!found) throw unknownServer(name, servers)
    return found
  }
  const server = {type: 'string', description: `One of: ${servers.map(({name}) => name).join(', ')}`} as const
  return [
    defineTool({
      ...listResources,
      schema: {type: 'object', properties: {server}},
      effects: () => [],
      subject: (input) => input.server ?? '',
      async run(input, {signal}) {
        const asked = input.server ? [named(input.server)] : servers
        const listings = await Promise.all(
          asked.map((one) => listingOf(one, signal).catch((error) => [messageOf(error)])),
        )
        return outputOf(listings.flat(), env)
      },
    }),
    defineTool({
      ...readResource,
      schema: {type: 'object', properties: {server, uri: {type: 'string'}}, required: ['server', 'uri']},
      effects: (input) => [{kind: 'mcp', server: named(input.server).name, tool: readResource.name}],
      subject: (input) => `${input.server} ${input.uri}`,
      async run({server: name, uri}, {signal}) {
        const {contents} = await named(name).request((client, options) => client.readResource({uri}, options), signal)
        return outputOf(contents.map(resourcePart), env)
      },
    }),
  ]
}
