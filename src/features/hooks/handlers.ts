import {UsageError} from '../../core/errors.js'
import type {HookSession} from '../../core/hooks.js'
import type {Call} from '../../engine/commands/index.js'
import {
  decisionOf,
  describeHooks,
  describeRuns,
  hookData,
  hooksInForce,
  payloadOf,
  runHooks,
  sampleEvent,
  selectHooks,
} from '../../engine/hooks/index.js'
import {PluginHost} from '../../engine/plugins/index.js'

const SESSION: HookSession = {sessionId: 'hook-test', transcriptPath: '/dev/null', mode: 'default', model: 'none'}

interface ListFlags {
  settings?: string
  trust?: boolean
  json?: boolean
}

export function listHooks(call: Call<ListFlags>): void {
  const {flags} = call
  const project = call.openProject({settings: flags.settings, trust: flags.trust})
  const hooks = hooksInForce(project, call.warn, {below: true})
  call.report(flags.json, hooks.map(hookData), () =>
    hooks.length > 0
      ? describeHooks(hooks, project.workspace.cwd)
      : 'No hooks are in force. They go under "hooks" in .claude/settings.json.',
  )
}

export async function testHooks(
  call: Call<ListFlags & {run?: boolean}, {event: string; tool?: string; input?: string}>,
): Promise<void> {
  const {args, flags} = call
  const project = call.openProject({settings: flags.settings, trust: flags.trust})
  const {workspace} = project
  const sample = {event: args.event, subject: args.tool, input: args.input}
  const event = sampleEvent(sample, project)
  if (flags.run && project.trust.withheldHooks)
    throw new UsageError('This project is not trusted, so its hooks were not run. Pass --trust, or run "cc trust".')
  const inForce = hooksInForce(project, call.warn)
  const hooks = await selectHooks(inForce, event, project)
  const data = {hooks: hooks.map(hookData), stdin: payloadOf(event, SESSION, project)}
  if (hooks.length === 0) return call.report(flags.json, data, () => 'No hook matches.')
  if (!flags.run) {
    const text = `${describeHooks(hooks, workspace.cwd)}\n\nStdin: ${JSON.stringify(data.stdin, null, 2)}`
    return call.report(flags.json, data, () => `${text}\n\nNothing was run. Add --run to run them.`)
  }
  // Hooks have process groups of their own, which Ctrl+C would not reach.
  const plugins = new PluginHost(project, call.warn)
  const {runs, outcome} = await runHooks(hooks, {event, session: SESSION, project, plugins}, call.interruption())
  await plugins.close()
  const ran = runs.map(({hook, ...run}) => ({...hookData(hook), ...run}))
  call.report(flags.json, {...data, hooks: ran, decision: decisionOf(outcome), ...outcome}, () =>
    describeRuns(runs, outcome),
  )
}
