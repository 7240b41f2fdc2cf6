import {BridgeCommand} from '../../cli/bridge-command.js'
import {examineBridge} from '../../features/mcp/bridges/report.js'

export default class PdhDoctor extends BridgeCommand {
  static override description = "Check each device bridge's lock file, and try to connect"
  static override examples = ['cc pdh doctor', 'cc pdh doctor --json']

  protected examine = examineBridge.bind(null, 'pdh')
}
