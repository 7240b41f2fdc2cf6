import {CcCommand, jsonFlag} from '../../cli/command.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import {findDefinitions} from '../../features/mcp/config/sources.js'
import {describeDefinition, NO_SERVERS} from '../../features/mcp/report.js'

export default class McpList extends CcCommand {
  static override description = 'List the MCP servers that are set up, without starting any'
  static override examples = ['cc mcp list', 'cc mcp list --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(McpList)
    const servers = findDefinitions(this.openProject(), {survey: true}, (text) => this.warn(text)).map(
      describeDefinition,
    )
    const rows = servers.map(({name, transport, target, reason, source}) => [
      name,
      transport,
      oneLine(target, 60),
      reason ? `off: ${reason}` : 'on',
      source,
    ])
    this.report(flags.json, servers, () => formatTable(rows) || NO_SERVERS)
  }
}
