import {BridgeCommand} from '../../cli/bridge-command.js'
import {listBridges} from '../../features/mcp/bridges/report.js'

export default class IdeList extends BridgeCommand {
  static override description = 'List the running editors that cc can connect to'
  static override examples = ['cc ide list', 'cc ide list --json']

  protected examine = listBridges.bind(null, 'ide')
}
