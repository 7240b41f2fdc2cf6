import {CcCommand, jsonFlag} from '../../cli/command.js'
import {formatTable} from '../../core/table.js'
import {oneLine} from '../../core/text.js'
import {listAgentTypes} from '../../engine/agent/agent-types.js'

export default class AgentsList extends CcCommand {
  static override description = 'List the kinds of sub-agent'
  static override examples = ['cc agents list', 'cc agents list --json']
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {flags} = await this.parse(AgentsList)
    const {types, problems} = listAgentTypes(this.openProject())
    for (const problem of problems) this.warn(problem)
    const rows = types.map(({name, description, source, file = null, tools = null, model = null}) => ({
      name,
      description,
      source,
      file,
      tools,
      model,
    }))
    this.report(flags.json, rows, () =>
      formatTable(rows.map(({name, source, description}) => [name, source, oneLine(description, 80)])),
    )
  }
}
