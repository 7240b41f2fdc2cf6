import path from 'node:path'
import {type NestedLayer, NestedSettings} from '../../config/nested.js'
import type {Project} from '../../config/project.js'
import {messageOf} from '../../core/errors.js'
import type {HookEvent} from '../../core/hooks.js'
import type {Effect} from '../../core/tool.js'
import {realDisk} from '../permissions/disk.js'
import type {Hook} from './config.js'
import {hooksOfNested} from './load.js'
import {selectHooks} from './select.js'

async function pathsOf(effect: Effect, {workspace, host, env}: Project): Promise<string[]> {
  if ('path' in effect) return [effect.path]
  if (effect.kind !== 'exec') return []
  const {analyseLine} = await import('../permissions/shell/line.js')
  return analyseLine(effect.command, {cwd: workspace.cwd, home: host.places.home, disk: realDisk, env}).flatMap(
    ({folders = [], accesses}) => [...folders, ...accesses.map((access) => access.path)],
  )
}

/**
 * The hooks of the other repositories whose files a call names.
 * `question` is set when a guard among them cannot run, so that the call does not go on unguarded.
 */
export async function nestedHooks(
  event: Extract<HookEvent, {call: unknown}>,
  project: Project,
  warn: (text: string) => void,
): Promise<{hooks: Hook[]; question?: string}> {
  const settings = new NestedSettings(project)
  const paths = new Set((await Promise.all(event.effects.map((effect) => pathsOf(effect, project)))).flat())
  const hooks: Hook[] = []
  let question: string | undefined
  try {
    const places = [...paths].flatMap((file) => [path.resolve(file), realDisk.realPath(file)])
    for (const layer of new Set<NestedLayer>(places.flatMap((place) => settings.at(place)))) {
      const config = hooksOfNested(layer, project)
      if (layer.withheldHooks === undefined) {
        for (const problem of config.problems) warn(problem)
        hooks.push(...config.hooks)
      } else if ((await selectHooks(config.hooks, event, project)).length > 0) {
        question = `${layer.file} has a hook for this call, which cannot run until "cc trust" is run in ${layer.folder}`
        warn(`${question}.`)
      }
    }
  } catch (error) {
    question = messageOf(error)
  }
  return {hooks, question: event.name === 'PreToolUse' ? question : undefined}
}
