import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {UsageError} from '../../core/errors.js'
import {register} from '../../features/mcp/config/registry.js'

const repeatable = {multiple: true, multipleNonGreedy: true} as const

export default class McpAdd extends CcCommand {
  static override description = 'Register an MCP server for all your projects'
  static override strict = false
  static override examples = [
    'cc mcp add files -c npx -a "-y,@modelcontextprotocol/server-filesystem,." --auto-connect',
    'cc mcp add notes --auto-connect -e NOTES_DIR=/srv/notes -- python -u server.py',
    "cc mcp add tracker -u https://mcp.example.com/mcp -H 'Authorization: Bearer ${TRACKER_TOKEN}' --auto-connect",
  ]
  static override args = {
    name: Args.string({description: 'Its tools become mcp__NAME__TOOL', required: true, ignoreStdin: true}),
  }
  static override flags = {
    command: Flags.string({
      char: 'c',
      description: 'The program of a stdio server; or put it after --',
      exclusive: ['url'],
    }),
    args: Flags.string({char: 'a', description: 'Its arguments, separated by commas', dependsOn: ['command']}),
    url: Flags.string({char: 'u', description: 'The address of a remote server'}),
    transport: Flags.string({char: 't', description: 'stdio, http, sse or ws, if the address does not tell'}),
    env: Flags.string({char: 'e', description: 'NAME=VALUE for a stdio server', ...repeatable}),
    header: Flags.string({char: 'H', description: '"Name: value" for a remote server', ...repeatable}),
    'auto-connect': Flags.boolean({description: 'Connect in every run, not only after /mcp connect'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    // A leading comma keeps a value such as "-u,server.py" from being read as one of these flags.
    const end = this.argv.includes('--') ? this.argv.indexOf('--') : this.argv.length
    const guarded = this.argv.map((word, index) => {
      if (index >= end) return word
      return ['-a', '--args'].includes(this.argv[index - 1] ?? '') ? `,${word}` : word.replace(/^--args=/, '$&,')
    })
    const {args, argv, flags} = await this.parse(McpAdd, guarded)
    const listed = (flags.args?.split(',') ?? []).map((word) => word.trim()).filter(Boolean)
    const target = [flags.command ?? flags.url ?? [], listed, argv.slice(1) as string[]].flat()
    if (target.length === 0 || target[0]?.startsWith('-'))
      throw new UsageError('Say how to reach the server: -c COMMAND, -u URL, or a command after --.')
    if (flags.url && !flags.url.includes('://'))
      throw new UsageError('--url needs a whole address, such as https://host/mcp.')
    const {name} = args
    const autoConnect = flags['auto-connect'] === true
    const registration = {name, target, transport: flags.transport, env: flags.env, headers: flags.header, autoConnect}
    const {file, replaced} = await register(this.openProject(), registration)
    const next = autoConnect
      ? `"cc mcp tools ${name}" checks it.`
      : `Without --auto-connect, it starts on "/mcp connect ${name}".`
    this.report(
      flags.json,
      {name, file, replaced, autoConnect},
      () => `${replaced ? 'Replaced' : 'Added'} ${name} in ${file}. ${next}`,
    )
  }
}
