import {BridgeCommand} from '../../cli/bridge-command.js'
import {listBridges} from '../../features/mcp/bridges/report.js'

export default class PdhList extends BridgeCommand {
  static override description = 'List the running device bridges that cc can connect to'
  static override examples = ['cc pdh list', 'cc pdh list --json']

  protected examine = listBridges.bind(null, 'pdh')
}
