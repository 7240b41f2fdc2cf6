import type {Channel} from '../core/events.js'
import {runProcess} from '../platform/process.js'
import type {Runtime} from '../runtime/runtime.js'

export async function runVerification(
  runtime: Runtime,
  command: string,
  channel: Channel,
): Promise<{passed: boolean; report: string}> {
  const {code, stdout} = await runProcess('sh', ['-c', command], {
    cwd: runtime.project.workspace.cwd,
    env: runtime.project.env,
    signal: channel.signal,
  })
  return {passed: code === 0, report: `\`${command}\` exited with ${code}:\n${stdout}`}
}
