// Installs the peers, then runs the benchmark again where they can reach nothing but loopback.
import {execFileSync, spawnSync} from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import {ROOT} from '../test/support/world.mjs'

const PACKAGES = [
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.3',
  '@mariozechner/pi-coding-agent@0.73.1',
  'ccusage@20.0.24',
]
const NOBODY = ['--reuid=65534', '--regid=65534', '--clear-groups']

/** The other user gets a copy, since `cc` keeps its code cache in its own folder. */
function copyForNobody(into) {
  const isWanted = (file) => !['.git', 'node_modules'].includes(path.relative(ROOT, file))
  fs.cpSync(ROOT, into, {recursive: true, filter: isWanted})
  execFileSync('chown', ['-R', '65534:65534', into])
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(into, 'node_modules'))
  return into
}

/** Returns the exit code. An earlier install in `kept` is used again, and left there. */
export function rerunBesidePeers(args, kept) {
  if (process.platform !== 'linux') throw new Error('--peers needs Linux, to give the peers a network of their own.')
  const folder = kept ? path.resolve(kept) : fs.mkdtempSync(path.join(os.tmpdir(), 'cc-peers-'))
  const copy = path.join(folder, 'cc')
  try {
    const install = ['install', '--prefix', folder, '--no-audit', '--no-fund', ...PACKAGES]
    if (!fs.existsSync(path.join(folder, 'node_modules'))) execFileSync('npm', install, {stdio: ['ignore', 2, 2]})
    fs.chmodSync(folder, 0o755)
    // ccusage would do this itself at its first run, which another user may not.
    execFileSync('chmod', ['-R', 'a+x', path.join(folder, 'node_modules', '@ccusage')])
    // Claude Code refuses to skip its permission checks as root.
    const isRoot = process.getuid() === 0
    const namespace = isRoot ? ['--net'] : ['--net', '--map-current-user', '--keep-caps']
    const runner = path.join(isRoot ? copyForNobody(copy) : ROOT, 'bench', 'run.mjs')
    const unprivileged = ['setpriv', ...(isRoot ? NOBODY : []), '--inh-caps=-all', process.execPath, runner, ...args]
    const env = {PATH: `${process.env.PATH}:/usr/sbin:/sbin`, BENCH_PEERS: path.join(folder, 'node_modules', '.bin')}
    const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...unprivileged]
    const {status, error} = spawnSync('unshare', [...namespace, ...inside], {env, stdio: 'inherit'})
    if (error) throw new Error('--peers needs unshare and setpriv (util-linux), and ip (iproute2).')
    return status
  } finally {
    fs.rmSync(kept ? copy : folder, {recursive: true, force: true})
  }
}
