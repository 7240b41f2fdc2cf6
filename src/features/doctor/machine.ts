import fs from 'node:fs'
import type {Host} from '../../core/host.js'
import {oneLine} from '../../core/text.js'
import {ancestorsOf} from '../../platform/paths.js'
import {runProcess} from '../../platform/process.js'
import {type Finding, failure, ok, warning} from './check.js'

const OLDEST_NODE = '20.19'
const VERSION_TIMEOUT_MS = 5000

async function versionOf(program: string, {env}: Host): Promise<string | undefined> {
  const options = {cwd: '/', env: {PATH: env.PATH}, timeoutMs: VERSION_TIMEOUT_MS}
  const result = await runProcess(program, ['--version'], options).catch(() => undefined)
  return result?.code === 0 ? oneLine(String(result.stdout).split('\n', 1)[0] ?? '') : undefined
}

export function checkNode(): Finding {
  const {node} = process.versions
  return node.localeCompare(OLDEST_NODE, 'en', {numeric: true}) >= 0
    ? ok(node)
    : failure(`${node} is too old. Install Node ${OLDEST_NODE} or later.`)
}

export async function checkGit(host: Host): Promise<Finding> {
  const version = await versionOf('git', host)
  return version ? ok(version) : warning('It is not on PATH, so worktrees and the git tool do not work. Install git.')
}

export async function checkRipgrep(host: Host): Promise<Finding> {
  const version = await import('@vscode/ripgrep').then(
    ({rgPath}) => versionOf(rgPath, host),
    () => undefined,
  )
  return version
    ? ok(version)
    : failure('It does not run, so files cannot be searched. Reinstall cc with its optional dependencies.')
}

export function checkHome({places: {ccHome}}: Host): Finding {
  const nearest = ancestorsOf(ccHome).find((folder) => fs.existsSync(folder)) ?? '/'
  try {
    fs.accessSync(`${nearest}/.`, fs.constants.W_OK | fs.constants.X_OK)
  } catch {
    return failure(`${ccHome} cannot be written, so no session can be saved. Set CC_HOME to another folder.`)
  }
  return ok(ccHome)
}
