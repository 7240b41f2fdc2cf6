// Works out which change a review is of.
import type {Conversation} from 'cc-agent/plugin'
import {DIFF, type Repository} from '../changes.js'
import type {LeftOut} from './parts.js'
import {type FilePatch, parsePatch} from './patch.js'

const USUAL_BASES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master', 'trunk']
const TARGET_VARIABLES = [
  'GITHUB_BASE_REF',
  'CI_MERGE_REQUEST_TARGET_BRANCH_NAME',
  'BITBUCKET_PR_DESTINATION_BRANCH',
  'BUILDKITE_PULL_REQUEST_BASE_BRANCH',
  'SYSTEM_PULLREQUEST_TARGETBRANCH',
  'CHANGE_TARGET',
]
const MAX_NEW_FILES = 1000

export interface Subject {
  /** Ends the sentence "Review …". */
  name: string
  files: FilePatch[]
  leftOut: LeftOut[]
}

const isShallow = async (repository: Repository): Promise<boolean> =>
  (await repository.git(['rev-parse', '--is-shallow-repository'])).trim() === 'true'

async function commitOf(repository: Repository, ...names: string[]): Promise<string | undefined> {
  for (const name of names) {
    const commit = (
      await repository.git(['rev-parse', '-q', '--verify', '--end-of-options', `${name}^{commit}`])
    ).trim()
    if (commit) return commit
  }
  return undefined
}

/** A change to `.gitattributes` can make git call any file binary, which must not hide it. */
async function filesIn(repository: Repository, range: string[]): Promise<FilePatch[]> {
  const diff = async (...more: string[]): Promise<string> =>
    repository.git([...DIFF, '--find-renames', ...range, ...more])
  const files: FilePatch[] = []
  for (const file of parsePatch(await diff('--'))) {
    const asText = file.isBinary ? await diff('--text', '--', file.path).catch(() => '\0') : '\0'
    files.push(...(asText.includes('\0') ? [file] : parsePatch(asText)))
  }
  return files
}

const fetchAdvice = (branch: string): string => {
  const name = branch.replace(/^origin\//, '')
  const wanted = /^[\da-f]{40,}$/.test(name) ? name : `${name}:refs/remotes/origin/${name}`
  return `Run "git fetch --unshallow origin ${wanted}", or check out with fetch-depth: 0.`
}

export async function sinceBase(repository: Repository, base: string): Promise<Subject> {
  const tip = await commitOf(repository, base, `origin/${base}`)
  const fork = tip && (await repository.git(['merge-base', tip, 'HEAD'])).trim()
  if (fork)
    return {name: `what this branch adds to ${base}`, files: await filesIn(repository, [fork, 'HEAD']), leftOut: []}
  if (await isShallow(repository))
    throw new Error(`This shallow clone lacks the commit where the branch left ${base}. ${fetchAdvice(base)}`)
  throw new Error(
    tip
      ? `HEAD and ${base} share no commit. Give another --base.`
      : `There is no "${base}" here. Check the name, or fetch it.`,
  )
}

export async function oneCommit(repository: Repository, typed: string): Promise<Subject> {
  const commit = await commitOf(repository, typed)
  if (!commit)
    throw new Error(`There is no commit "${typed}" here. Check it, or run "git fetch --depth=2 origin ${typed}".`)
  // At the edge of a shallow clone, git would take the commit for the first one.
  const [header = ''] = (await repository.git(['cat-file', 'commit', commit])).split('\n\n', 1)
  const parent = /^parent (\w+)/m.exec(header)?.[1]
  if (parent && !(await commitOf(repository, parent)))
    throw new Error(`This shallow clone lacks the parent of ${typed}. Run "git fetch --deepen=1".`)
  return {
    name: `the commit ${commit.slice(0, 12)}`,
    files: await filesIn(repository, [parent ?? (await repository.emptyTree()), commit]),
    leftOut: [],
  }
}

async function uncommitted(
  repository: Repository,
  cc: Conversation | undefined,
): Promise<Subject & {isTracked: boolean}> {
  const {changes, patchOf} = await repository.changes(false)
  const files = await filesIn(repository, [(await repository.hasCommits()) ? 'HEAD' : await repository.emptyTree()])
  const isTracked = files.length > 0
  const leftOut: LeftOut[] = []
  for (const [index, change] of changes.filter(({untracked}) => untracked).entries()) {
    // Outside a conversation there are no rules to ask, and a new file may be anything.
    const patch = cc && index < MAX_NEW_FILES ? await patchOf(change).catch(() => '') : ''
    if (patch) files.push(...parsePatch(patch))
    else
      leftOut.push({
        path: change.file,
        reason: cc ? 'it is new, and too large, unreadable or one of too many' : 'it is new',
      })
  }
  return {name: 'the uncommitted changes', files, leftOut, isTracked}
}

/** The branch that a CI job's pull request is to be merged into. */
export const targetOf = (env: Conversation['env']): string | undefined =>
  TARGET_VARIABLES.map((name) => env[name]?.replace(/^refs\/heads\//, '')).find(Boolean)

async function usualBase(repository: Repository): Promise<string | undefined> {
  // In a clone of one branch, origin/HEAD may be that very branch.
  const isOwn =
    (await isShallow(repository)) &&
    (await commitOf(repository, 'origin/HEAD')) === (await commitOf(repository, 'HEAD'))
  for (const base of USUAL_BASES.slice(isOwn ? 1 : 0)) if (await commitOf(repository, base)) return base
  return undefined
}

/**
 * The uncommitted changes, or else what the branch adds. In CI an earlier step may have touched a file, such as a
 * lock file, which must not stand in for the branch: both are reviewed, and stray new files do not count.
 */
export async function usualSubject(repository: Repository, cc: Conversation | undefined): Promise<Subject> {
  const env = cc?.env ?? process.env
  const target = targetOf(env)
  const own = await uncommitted(repository, cc)
  const hasChanges = own.files.length + own.leftOut.length > 0
  if ((hasChanges && !env.CI && !target) || !(await repository.hasCommits())) return own
  const base = target ?? (await usualBase(repository))
  if (base) {
    const added = await sinceBase(repository, base)
    if (added.files.length === 0) return own
    if (!own.isTracked) return added
    const name = `${added.name}, and after that ${own.name}`
    return {name, files: [...added.files, ...own.files], leftOut: own.leftOut}
  }
  if (!own.isTracked && (await isShallow(repository)))
    throw new Error(`This shallow clone has no branch to compare with. ${fetchAdvice('main')}`)
  if (hasChanges) return own
  throw new Error('There are no uncommitted changes, and no main branch to compare with. Name one with --base.')
}
