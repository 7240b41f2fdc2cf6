import {type ChildProcessWithoutNullStreams, spawn} from 'node:child_process'
import type {Project} from '../../config/project.js'
import {killGroup} from '../../platform/process.js'
import {Reaper} from '../../platform/reaper.js'
import type {SpawnOptions} from '../../plugin-api.js'
import {keyVariablesOf} from '../providers/table.js'

/** Starts a plugin's program without our keys. The reaper ends it, and all that it starts, however we end. */
export function startProgram(
  command: string,
  args: readonly string[],
  options: SpawnOptions,
  project: Project,
  reaper = new Reaper(),
): {child: ChildProcessWithoutNullStreams; reaper: Reaper} {
  const keys = keyVariablesOf(project)
  const inherited = Object.entries(project.env).filter(([name]) => !keys.includes(name))
  const env = {...Object.fromEntries(inherited), ...options.env}
  const child = spawn(command, args, {cwd: options.cwd ?? project.workspace.cwd, env, detached: true})
  const {pid} = child
  if (pid !== undefined) {
    reaper.watch(pid)
    child.on('exit', () => {
      killGroup(pid)
      reaper.forget(pid)
    })
  }
  return {child, reaper}
}
