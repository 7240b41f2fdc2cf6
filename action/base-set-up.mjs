// A pull request must not choose the rules that it is judged under, so for the run its set-up is the base branch's.
import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'

const FOLDERS = /(^|\/)\.(claude|chainlesschain)(\/|$)/i
const FILES = /(^|\/)((cc|claude)(\.local)?\.md|agents\.md|\.mcp\.json)$/i
const SETTINGS = /(^|\/)(\.claude\/settings(\.local)?|\.chainlesschain\/config|\.mcp)\.json$/
/** Events that only people with write access can cause, on code that is theirs. */
const OWN_EVENTS = ['push', 'schedule', 'workflow_dispatch', 'release']

function git(cwd, args, input) {
  const options = {cwd, input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28}
  return execFileSync('git', ['--literal-pathspecs', ...args], options)
}

function attempt(work) {
  try {
    return work().trim()
  } catch {
    return undefined
  }
}

export function baseOf(eventName, event) {
  if (event.pull_request) return event.pull_request.base.sha
  return OWN_EVENTS.includes(eventName) ? undefined : (event.repository?.default_branch ?? 'HEAD')
}

function commitOf(root, ref) {
  const resolve = (name) => git(root, ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`])
  // A local branch or tag of that name may be the pull request's own.
  const commit =
    attempt(() => resolve(/^[0-9a-f]{40,64}$/.test(ref) ? ref : `refs/remotes/origin/${ref}`)) ??
    attempt(
      () => git(root, ['fetch', '--quiet', '--no-tags', '--end-of-options', 'origin', ref]) + resolve('FETCH_HEAD'),
    )
  if (commit) return commit
  throw new Error(`The base, ${ref}, could not be fetched, so nothing was run. Check out with "fetch-depth: 0".`)
}

function replace(root, source, {present, absent}) {
  for (const file of absent) fs.rmSync(path.join(root, file), {recursive: true, force: true})
  const args = ['restore', '--worktree', `--source=${source}`, '--pathspec-from-file=-', '--pathspec-file-nul']
  if (present.length > 0) git(root, args, present.join('\0'))
}

/** Puts the base's set-up, and the scripts that its settings name, in the work tree. Returns how to put the head's back. */
export function useBaseSetUp(cwd, ref) {
  const root = attempt(() => git(cwd, ['rev-parse', '--show-toplevel']))
  if (!root) throw new Error('The action needs a git checkout. Run actions/checkout before it.')
  const base = commitOf(root, ref)
  const head = git(root, ['rev-parse', 'HEAD']).trim()
  const list = (...args) => git(root, args).split('\0').filter(Boolean)
  const settings = list('ls-tree', '-r', '-z', '--name-only', base)
    .filter((file) => SETTINGS.test(file))
    .map((file) => git(root, ['show', `${base}:${file}`]))
  const named = new Set(
    [...settings.join('\n').matchAll(/"command"\s*:\s*"((?:[^"\\]|\\.)*)"/g)].flatMap(([, command]) =>
      command.split(/[^\p{L}\p{N}_.@+-]+/u),
    ),
  )
  const isSetUp = (file) => FOLDERS.test(file) || FILES.test(file) || named.has(path.basename(file))
  const differing = (kinds) =>
    list('diff', '--name-only', '--no-renames', '-z', `--diff-filter=${kinds}`, base, head).filter(isSetUp)
  const [added, deleted, changed] = ['A', 'D', 'MT'].map(differing)
  replace(root, base, {present: [...changed, ...deleted], absent: added})
  return {
    files: [...added, ...deleted, ...changed],
    putBack: () => replace(root, head, {present: [...changed, ...added], absent: deleted}),
  }
}
