import path from 'node:path'
import picomatch from 'picomatch'
import {CcError} from '../../core/errors.js'
import {clip} from '../../core/text.js'
import type {ToolContext} from '../../core/tool.js'
import {runProcess} from '../../platform/process.js'

export const SEARCH_TIMEOUT_MS = 60_000

/** Output is read by lines, so a name with a line break in it could pass for another file's. */
const WALK = ['--no-config', '--no-messages', '--hidden', '--no-require-git', '--glob=!.git', '--glob=!*\n*']
const SIMPLE_NAME = /^(?!.*\*\*)(?=.)[\w*.-]*(\{[\w*.-]+(,[\w*.-]+)+\})?[\w*.-]*$/

/** Ripgrep's own `--glob` would bring back ignored files, so globs are matched here. */
export function globFilter(root: string, typed: string): {args: string[]; matches(file: string): boolean} {
  const glob = typed.startsWith(`${root}/`) ? `./${typed.slice(root.length + 1)}` : typed
  if (/^(\/|~\/|\.\.\/)/.test(glob)) throw new CcError('A glob is relative to path. Give its folder as path instead.')
  const isMatch = picomatch(glob || '*', {dot: true})
  const name = glob.slice(glob.lastIndexOf('/') + 1)
  return {
    // A file type spares ripgrep the other files, and leaves the ignore rules in force.
    args: SIMPLE_NAME.test(name) && !glob.startsWith('!') ? [`--type-add=wanted:${name}`, '--type=wanted'] : [],
    matches: (file) => isMatch(glob.includes('/') ? path.relative(root, file) : path.basename(file)),
  }
}

/** Ripgrep's lines of output, and whether they are all there. */
export async function ripgrep(
  args: string[],
  root: string,
  {signal}: ToolContext,
): Promise<{lines: string[]; whole: boolean}> {
  const {rgPath} = await import('@vscode/ripgrep')
  const {HOME, XDG_CONFIG_HOME} = process.env
  const options = {cwd: '/', env: {HOME, XDG_CONFIG_HOME}, signal, timeoutMs: SEARCH_TIMEOUT_MS}
  const {code, stdout, stderr, timedOut, truncated} = await runProcess(rgPath, [...WALK, ...args, '--', root], options)
  signal.throwIfAborted()
  if (code === 2 && stdout.length === 0 && stderr.length > 0)
    throw new CcError(`The search failed. Check the pattern.\n${clip(stderr.toString().trim(), 1000)}`)
  return {lines: stdout.toString().split('\n').slice(0, -1), whole: !timedOut && !truncated}
}
