import type {Project} from '../../config/project.js'
import type {Settings} from '../../config/settings.js'
import type {HookOutcome, Hooks} from '../../core/hooks.js'
import {oncePerText} from '../../core/once.js'
import {PluginHost} from '../plugins/host.js'
import {BackgroundHooks} from './background.js'
import {type Hook, loadHooks} from './config.js'
import {nestedHooks} from './nested.js'
import {selectHooks} from './select.js'

/** The hooks of a run. They follow changes to the project's settings, and each problem is named once. */
export function createHooks(
  project: Project,
  warn: (text: string) => void,
  plugins = new PluginHost(project, warn),
  own: readonly Hook[] = [],
): Hooks {
  const background = new BackgroundHooks()
  const warnOnce = oncePerText(warn)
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
    async run(event, session, signal) {
      const nested = 'call' in event ? await nestedHooks(event, project, warnOnce) : {hooks: []}
      const chosen = await selectHooks([...current(), ...own, ...nested.hooks], event, project)
      let outcome: HookOutcome = {context: [], warnings: []}
      if (chosen.length > 0) {
        const {runHooks} = await import('./run.js')
        const run = async (hooks: Hook[], until: AbortSignal): Promise<HookOutcome> =>
          (await runHooks(hooks, {event, session, project, plugins}, until)).outcome
        for (const hook of chosen) if (hook.background) background.start((until) => run([hook], until))
        outcome = await run(
          chosen.filter((hook) => !hook.background),
          signal,
        )
      }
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
