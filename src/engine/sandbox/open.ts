import type {Project} from '../../config/project.js'
import type {Setting} from '../../config/settings.js'
import type {RunOptions} from '../../core/run-options.js'
import type {Sandbox} from '../../core/shell.js'
import {AUTO_ALLOW, SANDBOX} from './settings.js'

/** Whether a run would have a sandbox, and whether that would lift the medium and high tiers. */
export function sandboxChoice(
  project: Project,
  options: Pick<RunOptions, 'sandbox'>,
): {enabled: boolean; lifts: boolean} {
  const switches = project.settings.all(SANDBOX)
  const decide = (says: Setting<boolean>[]): boolean =>
    says[0]?.layer.scope === 'managed' ? says[0].value : (options.sandbox ?? says[0]?.value ?? false)
  if (!decide(switches)) return {enabled: false, lifts: false}
  const lifts = decide(switches.filter(({layer}) => layer.trusted)) && project.settings.get(AUTO_ALLOW)
  return {enabled: true, lifts}
}

/** Undefined when neither the flag nor a setting asks for one. Throws if it is asked for and cannot start. */
export async function openSandbox(project: Project, options: RunOptions): Promise<Sandbox | undefined> {
  const {enabled, lifts} = sandboxChoice(project, options)
  return enabled ? (await import('./start.js')).startSandbox(project, options, lifts) : undefined
}
