// Makes commits without touching a checkout's files or index, and without its hooks, which a task may have edited.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type {Env} from '../../core/host.js'
import {git} from '../../platform/git.js'

export type Git = (args: readonly string[], input?: string) => Promise<string>

const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: 'cc',
  GIT_AUTHOR_EMAIL: 'cc@localhost',
  GIT_COMMITTER_NAME: 'cc',
  GIT_COMMITTER_EMAIL: 'cc@localhost',
}

export const gitIn =
  (cwd: string, env: Env): Git =>
  (args, input) =>
    git(args, {cwd, env, input, maxBytes: Number.POSITIVE_INFINITY, config: ['core.hooksPath=/dev/null']})

/** A commit on top of HEAD with what `stage` puts in a scratch index. Undefined if that changes nothing. */
export async function commitOnHead(
  {cwd, env}: {cwd: string; env: Env},
  message: string,
  stage: (git: Git) => Promise<unknown>,
): Promise<string | undefined> {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cc-index-'))
  try {
    // A CI runner has no name set.
    const isNamed = await gitIn(cwd, env)(['var', 'GIT_COMMITTER_IDENT']).then(Boolean, () => false)
    const run = gitIn(cwd, {...(isNamed ? {} : FALLBACK_IDENTITY), ...env, GIT_INDEX_FILE: path.join(scratch, 'index')})
    await run(['read-tree', 'HEAD'])
    await stage(run)
    const tree = await run(['write-tree'])
    if (tree === (await run(['rev-parse', 'HEAD^{tree}']))) return undefined
    return await run(['commit-tree', tree, '-p', 'HEAD'], message)
  } finally {
    fs.rmSync(scratch, {recursive: true, force: true})
  }
}
