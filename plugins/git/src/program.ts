import {execFile} from 'node:child_process'
import {promisify} from 'node:util'
import type {Conversation} from 'cc-agent/plugin'

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024

export interface ProgramFailure extends Error {
  code?: unknown
  stdout?: string
  stderr?: string
}

/** Resolves with what a program prints, and rejects with a ProgramFailure. */
export async function runProgram(
  name: string,
  args: string[],
  how: {cwd: string; cc?: Conversation; input?: string},
): Promise<string> {
  const {cwd, cc, input} = how
  const env = {
    ...(cc?.env ?? process.env),
    GH_PROMPT_DISABLED: '1',
    NO_COLOR: '1',
    GH_FORCE_TTY: '',
    CLICOLOR_FORCE: '',
  }
  const running = promisify(execFile)(name, args, {cwd, env, signal: cc?.signal, maxBuffer: MAX_OUTPUT_BYTES})
  running.child.stdin?.on('error', () => {}).end(input)
  return (await running).stdout
}
