import {UsageError} from '../../core/errors.js'
import type {Verdict} from '../../core/permissions.js'
import {sampleCall} from '../../core/sample-call.js'
import {splitToolList} from '../../core/tool-names.js'
import {createCheckpointer} from '../../engine/checkpoints/index.js'
import type {Call} from '../../engine/commands/index.js'
import {createGate, describeVerdict} from '../../engine/permissions/index.js'
import {sandboxChoice} from '../../engine/sandbox/index.js'
import {openAsRun, type SourceFlags} from './project.js'

interface DryRunFlags extends SourceFlags {
  'permission-mode'?: string
  'allowed-tools'?: string[]
  'disallowed-tools'?: string[]
  'add-dir'?: string[]
  sandbox?: boolean
  headless?: boolean
  verify?: string
  expect?: string
}

export async function dryRun(context: Call<DryRunFlags, {tool: string; input?: string}>): Promise<number> {
  const {args, flags, conversation, warn, report} = context
  const project = openAsRun(context, {settings: flags.settings, trust: flags.trust, addDirs: flags['add-dir']})
  const checkpoints = conversation?.checkpoints ?? createCheckpointer(project, {})
  const gate = createGate(project, {
    permissionMode: flags['permission-mode'] ?? conversation?.mode,
    allowedTools: flags['allowed-tools']?.flatMap(splitToolList) ?? conversation?.options.allowedTools,
    disallowedTools: flags['disallowed-tools']?.flatMap(splitToolList) ?? conversation?.options.disallowedTools,
    mcpConfig: conversation?.options.mcpConfig,
    interactive: !flags.headless,
    sandboxed: sandboxChoice(project, {sandbox: flags.sandbox ?? conversation?.options.sandbox}).lifts,
    canRestore: (path) => checkpoints.canRestore(path),
    warn,
  })
  gate.admit({command: flags.verify})
  const {call, effects} = sampleCall(args.tool, args.input, project)
  // A script's variable was unset, and the verdict on nothing would pass for one on the call that it meant.
  if (flags.expect !== undefined && args.input?.trim() === '')
    throw new UsageError(`--expect needs the call to judge. Give its command, path or JSON after ${args.tool}.`)
  let verdict: Verdict = await gate.judge({tool: call.name, input: call.input, effects})
  if (verdict.decision !== 'deny' && !gate.offers(call.name))
    verdict = {decision: 'deny', reason: `--allowed-tools leaves out ${call.name}`, segments: [], suggestions: []}
  if (verdict.decision === 'ask' && flags.headless)
    verdict = {...verdict, decision: 'deny', reason: `${verdict.reason}; nobody is here to approve it`}
  report(flags.json, verdict, () => describeVerdict(verdict))
  if (flags.expect === undefined || flags.expect === verdict.decision) return 0
  warn(`The verdict is ${verdict.decision}, but --expect says ${flags.expect}.`)
  return 1
}
