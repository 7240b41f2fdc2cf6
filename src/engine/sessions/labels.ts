import os from 'node:os'
import path from 'node:path'
import type {Project} from '../../config/project.js'
import type {Labels} from '../../core/labels.js'
import {currentBranch, mainWorkTree, originOf} from '../../platform/git.js'

function accountName(): string | undefined {
  try {
    return os.userInfo().username
  } catch {
    // A container may run under an id that has no name.
    return undefined
  }
}

/** CI runs everything under one account and on a detached HEAD, so its own variables say who and where. */
export function labelsOf({host: {env}, workspace: {gitRoot}}: Project, tags: Labels['tags']): Labels {
  const user = env.GITHUB_ACTOR || env.GITLAB_USER_LOGIN || env.USER || env.LOGNAME || accountName()
  if (gitRoot === undefined) return {user, tags}
  const ciBranch = env.GITHUB_HEAD_REF || env.GITHUB_REF_NAME || env.CI_COMMIT_REF_NAME || undefined
  const repo = originOf(gitRoot) ?? path.basename(mainWorkTree(gitRoot) ?? gitRoot)
  return {user, repo, branch: currentBranch(gitRoot) ?? ciBranch, tags}
}
