import {BridgeCommand} from '../../cli/bridge-command.js'
import {bridgeStatus} from '../../features/mcp/bridges/report.js'

export default class PdhStatus extends BridgeCommand {
  static override description = 'Show which device bridge cc would connect to'
  static override examples = ['cc pdh status', 'cc pdh status --json']

  protected examine = bridgeStatus.bind(null, 'pdh')
}
