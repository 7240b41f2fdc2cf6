import fs from 'node:fs'
import path from 'node:path'
import {CcError, errorCode} from '../core/errors.js'
import {ancestorsOf} from './paths.js'
import {type ProcessOptions, runProcess} from './process.js'

/** The top of the work tree that holds `folder`, found without starting git. */
export function findGitRoot(folder: string): string | undefined {
  return ancestorsOf(folder).find((candidate) => fs.existsSync(path.join(candidate, '.git')))
}

/** Git's output without its last newline. A failure throws git's own words. */
export async function git(args: readonly string[], options: ProcessOptions): Promise<string> {
  const {code, stdout, stderr} = await runProcess('git', args, options).catch((error: unknown) => {
    throw errorCode(error) === 'ENOENT' ? new CcError('This needs git, which is not on PATH. Install it first.') : error
  })
  if (code !== 0) throw new CcError(`git ${args[0]} failed: ${stderr.toString().trim()}`)
  return stdout.toString().replace(/\n$/, '')
}
