import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {logIn} from '../../features/mcp/oauth/login.js'
import {loginTarget} from '../../features/mcp/oauth/target.js'
import {openInBrowser} from '../../platform/browser.js'

export default class McpLogin extends CcCommand {
  static override description = 'Log in to a remote MCP server with OAuth'
  static override examples = ['cc mcp login https://mcp.example.com/mcp', 'cc mcp login tracker --no-open --port 8765']
  static override args = {server: Args.string({description: 'Its URL or name', required: true, ignoreStdin: true})}
  static override flags = {
    scope: Flags.string({description: 'The scopes to ask for, separated by spaces'}),
    'client-id': Flags.string({description: 'A client that is registered already; MCP_CLIENT_SECRET gives its secret'}),
    port: Flags.integer({description: 'The loopback port that the browser comes back to', min: 0, max: 65_535}),
    'no-open': Flags.boolean({description: 'Only print the address to visit', aliases: ['no-browser']}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(McpLogin)
    const project = this.openProject()
    const warn = (text: string): void => void this.warn(text)
    const visit = ({href}: URL): void => {
      this.logToStderr(`Open this address to log in:\n\n  ${href}\n`)
      if (!flags['no-open']) openInBrowser(href, project.host.env)
    }
    const options = {scope: flags.scope, clientId: flags['client-id'], port: flags.port, visit, warn}
    const {url, file} = await logIn(project, loginTarget(project, args.server, warn), options)
    this.report(flags.json, {url, file}, () => `Logged in to ${url}.`)
  }
}
