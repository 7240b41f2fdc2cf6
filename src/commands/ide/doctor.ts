import {BridgeCommand} from '../../cli/bridge-command.js'
import {examineBridge} from '../../features/mcp/bridges/report.js'

export default class IdeDoctor extends BridgeCommand {
  static override description = "Check each editor's lock file, and try to connect"
  static override examples = ['cc ide doctor', 'cc ide doctor --json']

  protected examine = examineBridge.bind(null, 'ide')
}
