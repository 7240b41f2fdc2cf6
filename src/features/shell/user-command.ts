import {stripVTControlCharacters} from 'node:util'
import type {Env} from '../../core/host.js'
import {runProcess} from '../../platform/process.js'
import {commandEnvironment} from './environment.js'

const KEPT_LENGTH = 2000

/** Runs a command from a flag, outside any conversation. If it fails, resolves with its status and last output. */
export async function runUserCommand(
  command: string,
  {cwd, env, signal}: {cwd: string; env: Env; signal?: AbortSignal},
): Promise<string | undefined> {
  let tail = ''
  const onOutput = (text: string): void => {
    tail = (tail + text).slice(-KEPT_LENGTH)
  }
  const options = {cwd, env: commandEnvironment(env, cwd), signal, onOutput, maxBytes: 0}
  const {code} = await runProcess('bash', ['-c', command], options)
  signal?.throwIfAborted()
  if (code === 0) return undefined
  return `\`${command}\` ${code === null ? 'was killed' : `exited with ${code}`}.\n${stripVTControlCharacters(tail)}`.trim()
}
