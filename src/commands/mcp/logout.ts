import {Args} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {LoginStore} from '../../features/mcp/oauth/store.js'
import {loginTarget} from '../../features/mcp/oauth/target.js'

export default class McpLogout extends CcCommand {
  static override description = 'Delete the stored login of a remote MCP server'
  static override examples = ['cc mcp logout tracker', 'cc mcp logout https://mcp.example.com/mcp']
  static override args = {server: Args.string({description: 'Its URL or name', required: true, ignoreStdin: true})}
  static override flags = jsonFlag

  async run(): Promise<void> {
    const {args, flags} = await this.parse(McpLogout)
    const project = this.openProject()
    const store = new LoginStore(project.host.places, loginTarget(project, args.server, (text) => this.warn(text)).url)
    const removed = await store.locked(() => store.remove())
    const {url} = store
    this.report(flags.json, {url, removed}, () =>
      removed ? `Logged out of ${url}.` : `There was no login for ${url}.`,
    )
  }
}
