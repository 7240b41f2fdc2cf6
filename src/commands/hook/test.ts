import {Args, Flags} from '@oclif/core'
import {CcCommand, jsonFlag} from '../../cli/command.js'
import {UsageError} from '../../core/errors.js'
import type {HookSession} from '../../core/hooks.js'
import {payloadOf} from '../../engine/hooks/payload.js'
import {decisionOf, describeHooks, describeRuns, hookData, hooksInForce} from '../../engine/hooks/report.js'
import {runHooks} from '../../engine/hooks/run.js'
import {sampleEvent} from '../../engine/hooks/sample.js'
import {selectHooks} from '../../engine/hooks/select.js'
import HookList from './list.js'

const SESSION: HookSession = {sessionId: 'hook-test', transcriptPath: '/dev/null', mode: 'default', model: 'none'}

export default class HookTest extends CcCommand {
  static override description = 'Show which hooks an event sets off and what they are sent; --run also runs them'
  static override examples = ['cc hook test PreToolUse Bash', 'cc hook test PreToolUse Edit src/app.ts --run']
  static override args = {
    event: Args.string({description: 'Such as PreToolUse', required: true, ignoreStdin: true}),
    tool: Args.string({description: "The tool, or what else the event's matchers test", ignoreStdin: true}),
    input: Args.string({description: "The tool's command or path, or its whole input as JSON", ignoreStdin: true}),
  }
  static override flags = {
    ...HookList.flags,
    run: Flags.boolean({description: 'Run the hooks and show their decision. The tool itself is never run'}),
    ...jsonFlag,
  }

  async run(): Promise<void> {
    const {args, flags} = await this.parse(HookTest)
    const project = this.openProject({settings: flags.settings, trust: flags.trust})
    const {workspace} = project
    const sample = {event: args.event, subject: args.tool, input: args.input}
    const event = sampleEvent(sample, project)
    if (flags.run && project.trust.withheldHooks)
      throw new UsageError('This project is not trusted, so its hooks were not run. Pass --trust, or run "cc trust".')
    const inForce = hooksInForce(project, (text) => this.warn(text))
    const hooks = await selectHooks(inForce, event, project)
    const data = {hooks: hooks.map(hookData), stdin: payloadOf(event, SESSION, project)}
    if (hooks.length === 0) return this.report(flags.json, data, () => 'No hook matches.')
    if (!flags.run) {
      const text = `${describeHooks(hooks, workspace.cwd)}\n\nStdin: ${JSON.stringify(data.stdin, null, 2)}`
      return this.report(flags.json, data, () => `${text}\n\nNothing was run. Add --run to run them.`)
    }
    const {runs, outcome} = await runHooks(hooks, {event, session: SESSION, project}, this.interruption())
    const ran = runs.map(({hook, ...run}) => ({...hookData(hook), ...run}))
    this.report(flags.json, {...data, hooks: ran, decision: decisionOf(outcome), ...outcome}, () =>
      describeRuns(runs, outcome),
    )
  }

  /** Hooks have process groups of their own, which Ctrl+C would not reach. */
  private interruption(): AbortSignal {
    if (this.live) return this.live.channel.signal
    const controller = new AbortController()
    process.once('SIGINT', () => {
      controller.abort()
      process.exit(130)
    })
    return controller.signal
  }
}
