import {Args, Flags} from '@oclif/core'
import {jsonFlag} from '../../cli/command.js'
import {PermissionsCommand, sourceFlags} from '../../cli/permissions-command.js'
import {runFlags, runOptionsOf} from '../../cli/run-flags.js'
import type {Verdict} from '../../core/permissions.js'
import {sampleCall} from '../../core/sample-call.js'
import {createCheckpointer} from '../../engine/checkpoints/checkpointer.js'
import {createGate} from '../../engine/permissions/gate.js'
import {describeVerdict} from '../../engine/permissions/report.js'
import {sandboxChoice} from '../../engine/sandbox/open.js'

export default class PermissionsTest extends PermissionsCommand {
  static override description = 'Show the verdict that a tool call would get, part by part. Nothing is run'
  static override examples = [
    'cc permissions test run_shell "npm test && git push"',
    'cc permissions test Edit src/app.ts --settings ci.json --headless --json',
  ]
  static override args = {
    tool: Args.string({description: 'Such as Bash, read_file or mcp__server__tool', required: true, ignoreStdin: true}),
    input: Args.string({description: 'Its command, path, URL or name, or its whole input as JSON', ignoreStdin: true}),
  }
  static override flags = {
    ...sourceFlags,
    'permission-mode': runFlags['permission-mode'],
    'allowed-tools': runFlags['allowed-tools'],
    'disallowed-tools': runFlags['disallowed-tools'],
    'add-dir': runFlags['add-dir'],
    sandbox: runFlags.sandbox,
    headless: Flags.boolean({description: 'Judge as "cc agent -p" does, where there is nobody to ask'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(PermissionsTest)
    const conversation = this.live?.conversation
    const given = runOptionsOf(flags, this.config)
    const project = this.openAsRun({settings: given.settings, trust: given.trust, addDirs: given.addDirs})
    const checkpoints = conversation?.checkpoints ?? createCheckpointer(project, {})
    const gate = createGate(project, {
      permissionMode: given.permissionMode ?? conversation?.mode,
      allowedTools: given.allowedTools ?? conversation?.options.allowedTools,
      disallowedTools: given.disallowedTools ?? conversation?.options.disallowedTools,
      mcpConfig: conversation?.options.mcpConfig,
      interactive: !flags.headless,
      sandboxed: sandboxChoice(project, {sandbox: given.sandbox ?? conversation?.options.sandbox}).lifts,
      canRestore: (path) => checkpoints.canRestore(path),
      warn: (text) => this.warn(text),
    })
    const {call, effects} = sampleCall(args.tool, args.input, project)
    let verdict: Verdict = await gate.judge({tool: call.name, input: call.input, effects})
    if (verdict.decision !== 'deny' && !gate.offers(call.name))
      verdict = {decision: 'deny', reason: `--allowed-tools leaves out ${call.name}`, segments: [], suggestions: []}
    if (verdict.decision === 'ask' && flags.headless)
      verdict = {...verdict, decision: 'deny', reason: `${verdict.reason}; nobody is here to approve it`}
    this.report(flags.json, verdict, () => describeVerdict(verdict))
  }
}
