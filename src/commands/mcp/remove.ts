import {Args} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {unregister} from '../../features/mcp/config/registry.js'

export default class McpRemove extends CcCommand {
  static override description = 'Remove a server that "cc mcp add" registered'
  static override examples = ['cc mcp remove tracker']
  static override args = {name: Args.string({description: "The server's name", required: true, ignoreStdin: true})}
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(McpRemove)
    const file = await unregister(this.openProject(), args.name)
    this.report(flags.json, {name: args.name, file}, () => `Removed ${args.name} from ${file}.`)
  }
}
