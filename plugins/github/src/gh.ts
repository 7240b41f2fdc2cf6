import {execFile} from 'node:child_process'
import {promisify} from 'node:util'
import type {Conversation} from 'cc-agent/plugin'

const MAX_BYTES = 64 * 1024 * 1024
const SIGNED_OUT_STATUS = 4

/** The JSON values that `gh` prints, one a line. */
export async function gh<Value>(args: string[], cc: Conversation | undefined): Promise<Value[]> {
  const env = {
    ...(cc?.env ?? process.env),
    GH_PROMPT_DISABLED: '1',
    NO_COLOR: '1',
    GH_FORCE_TTY: '',
    CLICOLOR_FORCE: '',
  }
  const options = {cwd: cc?.cwd, signal: cc?.signal, env, maxBuffer: MAX_BYTES}
  const {stdout} = await promisify(execFile)('gh', args, options).catch(({code, stderr, message}) => {
    if (code === 'ENOENT')
      throw new Error(
        'The GitHub CLI (gh) is not installed. Get it from https://cli.github.com, then run "gh auth login".',
      )
    if (code === SIGNED_OUT_STATUS || /HTTP 401/.test(stderr))
      throw new Error('gh is not signed in. Run "gh auth login".')
    throw new Error(`gh failed: ${stderr?.trim() || message}`)
  })
  return stdout.split('\n').flatMap((line) => (line.trim() ? [JSON.parse(line)] : []))
}
