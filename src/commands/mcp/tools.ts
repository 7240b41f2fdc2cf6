import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {CcError} from '../../core/errors.js'
import {findDefinitions} from '../../features/mcp/config/sources.js'
import {Pool} from '../../features/mcp/pool.js'
import {describeServer, NO_SERVERS, serverText} from '../../features/mcp/report.js'

export default class McpTools extends CcCommand {
  static override description = 'Connect to MCP servers, and list their tools and prompts'
  static override examples = ['cc mcp tools', 'cc mcp tools tracker --json', 'cc mcp tools --mcp-config mcp.json']
  static override args = {name: Args.string({description: 'One server; by default, all', ignoreStdin: true})}
  static override flags = {
    'mcp-config': Flags.string({
      description: 'A file of more servers, or its JSON',
      multiple: true,
      multipleNonGreedy: true,
    }),
    'project-mcp': Flags.boolean({description: "Start the servers of the project's .mcp.json too"}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(McpTools)
    const project = this.openProject()
    const warn = (text: string): void => void this.warn(text)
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
      this.report(flags.json, servers, () => servers.map(serverText).join('\n\n') || NO_SERVERS)
      const failed = asked.filter(({status}) => status !== 'connected').map(({name}) => name)
      if (failed.length > 0) throw new CcError(`Could not connect to ${failed.join(', ')}.`)
    } finally {
      await pool.close()
    }
  }
}
