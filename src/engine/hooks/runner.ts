import type {Project} from '../../config/project.js'
import type {Settings} from '../../config/settings.js'
import type {HookEvent, HookOutcome, HookSession} from '../../core/hooks.js'
import type {Env} from '../../core/host.js'
import {oncePerText} from '../../core/once.js'
import {PluginHost} from '../plugins/host.js'
import {BackgroundHooks} from './background.js'
import type {Hook} from './config.js'
import {loadHooks} from './load.js'
import {nestedHooks} from './nested.js'
import {selectHooks} from './select.js'

export interface Hooks {
  /** `added` are those of the skills and the agent at work. */
  run(event: HookEvent, session: HookSession, signal: AbortSignal, added?: readonly Hook[]): Promise<HookOutcome>
  /** Whether any hook could approve a call. */
  mayAllow(added?: readonly Hook[]): boolean
  /** What SessionStart hooks have set for commands. */
  readonly variables: Env
}

const identityOf = ({file, event, matcherText, command, args}: Hook): string =>
  JSON.stringify([file, event, matcherText, command, args])

/** The hooks of a run. They follow changes to the project's settings, and each problem is named once. */
export function createHooks(
  project: Project,
  warn: (text: string) => void,
  plugins = new PluginHost(project, warn),
  own: readonly Hook[] = [],
): Hooks {
  const background = new BackgroundHooks()
  const warnOnce = oncePerText(warn)
  const variables: Record<string, string | undefined> = {}
  const spent = new Set<string>()
  let loaded: {settings: Settings; root: string; hooks: Hook[]} | undefined

  const current = (): Hook[] => {
    if (loaded?.settings === project.settings) return loaded.hooks
    const {settings, trust, workspace} = project
    // If trust lapses during a run, the guards that were trusted must not fall away with it.
    const kept = trust.withheldHooks && loaded?.root === workspace.projectRoot ? loaded.hooks : undefined
    const {hooks, problems} = kept ? {hooks: kept, problems: []} : loadHooks(project)
    for (const problem of problems) warnOnce(problem)
    loaded = {settings, root: workspace.projectRoot, hooks}
    return hooks
  }
  // A guard that cannot be read stops the run before it starts.
  current()

  return {
    variables,
    mayAllow: (added = []) =>
      [...current(), ...own, ...added].some(({event}) => event === 'PreToolUse' || event === 'PermissionRequest'),
    async run(event, session, signal, added = []) {
      const nested = 'call' in event ? await nestedHooks(event, project, warnOnce) : {hooks: []}
      const chosen = await selectHooks(
        [...current(), ...own, ...added, ...nested.hooks].filter((hook) => !(hook.once && spent.has(identityOf(hook)))),
        event,
        project,
      )
      let outcome: HookOutcome = {context: [], warnings: []}
      if (chosen.length > 0) {
        const {runHooks} = await import('./run.js')
        const run = async (hooks: Hook[], until: AbortSignal): Promise<HookOutcome> => {
          const {runs, outcome: said} = await runHooks(hooks, {event, session, project, plugins}, until)
          for (const {hook, code} of runs) if (hook.once && code === 0) spent.add(identityOf(hook))
          for (const text of said.ignored ?? []) warnOnce(text)
          Object.assign(variables, said.variables)
          return said
        }
        for (const hook of chosen) if (hook.background) background.start((until) => run([hook], until))
        outcome = await run(
          chosen.filter((hook) => !hook.background),
          signal,
        )
      }
      outcome.hasRun = chosen.some((hook) => !hook.background)
      if (nested.question) outcome.permission = {decision: 'ask', reason: nested.question}
      if (event.name === 'SessionEnd' && event.reason !== 'clear' && event.reason !== 'resume')
        await background.finish()
      if (event.name === 'PostToolUse' || event.name === 'UserPromptSubmit')
        outcome.context.push(...background.take('context'))
      outcome.warnings.push(...background.take('warnings'))
      return outcome
    },
  }
}
