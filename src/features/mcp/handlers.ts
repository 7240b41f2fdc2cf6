import {CcError, UsageError} from '../../core/errors.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import type {Call} from '../../engine/commands/index.js'
import {register, unregister} from './config/registry.js'
import {findDefinitions} from './config/sources.js'
import {Pool} from './pool.js'
import {describeDefinition, describeServer, NO_SERVERS, serverText} from './report.js'

interface AddFlags {
  command?: string
  args?: string
  url?: string
  transport?: string
  env?: string[]
  header?: string[]
  'auto-connect'?: boolean
  json?: boolean
}

export async function add(call: Call<AddFlags, {name: string}>): Promise<void> {
  const {args, positionals, flags} = call
  const listed = (flags.args?.split(',') ?? []).map((word) => word.trim()).filter(Boolean)
  const target = [flags.command ?? flags.url ?? [], listed, positionals.slice(1)].flat()
  if (target.length === 0 || target[0]?.startsWith('-'))
    throw new UsageError('Say how to reach the server: -c COMMAND, -u URL, or a command after --.')
  if (flags.url && !flags.url.includes('://'))
    throw new UsageError('--url needs a whole address, such as https://host/mcp.')
  const {name} = args
  const autoConnect = flags['auto-connect'] === true
  const registration = {name, target, transport: flags.transport, env: flags.env, headers: flags.header, autoConnect}
  const {file, replaced} = await register(call.openProject(), registration)
  const next = autoConnect
    ? `"cc mcp tools ${name}" checks it.`
    : `Without --auto-connect, it starts on "/mcp connect ${name}".`
  call.report(
    flags.json,
    {name, file, replaced, autoConnect},
    () => `${replaced ? 'Replaced' : 'Added'} ${name} in ${file}. ${next}`,
  )
}

export async function remove(call: Call<{json?: boolean}, {name: string}>): Promise<void> {
  const {args, flags} = call
  const file = await unregister(call.openProject(), args.name)
  call.report(flags.json, {name: args.name, file}, () => `Removed ${args.name} from ${file}.`)
}

export function list(call: Call<{json?: boolean}>): void {
  const {flags} = call
  const servers = findDefinitions(call.openProject(), {survey: true}, call.warn).map(describeDefinition)
  const rows = servers.map(({name, transport, target, reason, source}) => [
    name,
    transport,
    oneLine(target, 60),
    reason ? `off: ${reason}` : 'on',
    source,
  ])
  call.report(flags.json, servers, () => formatTable(rows) || NO_SERVERS)
}

export async function listTools(
  call: Call<{'mcp-config'?: string[]; 'project-mcp'?: boolean; json?: boolean}, {name?: string}>,
): Promise<void> {
  const {args, flags} = call
  const project = call.openProject()
  const {warn} = call
  const options = {mcpConfig: flags['mcp-config'], projectMcp: flags['project-mcp'], survey: true}
  const pool = new Pool(project, findDefinitions(project, options, warn), {mayRead: () => false, warn})
  try {
    const shown = args.name === undefined ? pool.servers : [pool.named(args.name)]
    const asked = shown.filter(
      ({definition}) => args.name !== undefined || !(definition.barred || definition.idle?.startsWith('disabled')),
    )
    await Promise.all(asked.map((server) => server.start()))
    const tools = await pool.tools()
    const servers = shown.map((server) => describeServer(server, tools))
    call.report(flags.json, servers, () => servers.map(serverText).join('\n\n') || NO_SERVERS)
    const failed = asked.filter(({status}) => status !== 'connected').map(({name}) => name)
    if (failed.length > 0) throw new CcError(`Could not connect to ${failed.join(', ')}.`)
  } finally {
    await pool.close()
  }
}
