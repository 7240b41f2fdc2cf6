import {BridgeCommand} from '../../cli/bridge-command.js'
import {bridgeStatus} from '../../features/mcp/bridges/report.js'

export default class IdeStatus extends BridgeCommand {
  static override description = 'Show which editor cc would connect to from here'
  static override examples = ['cc ide status', 'cc ide status --json']

  protected examine = bridgeStatus.bind(null, 'ide')
}
