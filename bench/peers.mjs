// Installs the peers, then runs the benchmark again where they can reach nothing but loopback.
import {execFileSync, spawnSync} from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'

const PACKAGES = [
  '@anthropic-ai/claude-code@2.1.358',
  '@openai/codex@0.177.3',
  '@mariozechner/pi-coding-agent@0.73.1',
  'ccusage@20.0.24',
]
const NOBODY = ['--reuid=65534', '--regid=65534', '--clear-groups']

/** Returns the exit code. An earlier install in `kept` is used again, and left there. */
export function rerunBesidePeers(args, kept) {
  if (process.platform !== 'linux') throw new Error('--peers needs Linux, to give the peers a network of their own.')
  const folder = kept ? path.resolve(kept) : fs.mkdtempSync(path.join(os.tmpdir(), 'cc-peers-'))
  try {
    const install = ['install', '--prefix', folder, '--no-audit', '--no-fund', ...PACKAGES]
    if (!fs.existsSync(path.join(folder, 'node_modules'))) execFileSync('npm', install, {stdio: ['ignore', 2, 2]})
    fs.chmodSync(folder, 0o755)
    // Claude Code refuses to skip its permission checks as root.
    const isRoot = process.getuid() === 0
    const namespace = isRoot ? ['--net'] : ['--net', '--map-current-user', '--keep-caps']
    const unprivileged = ['setpriv', ...(isRoot ? NOBODY : []), '--inh-caps=-all', process.execPath, ...args]
    const env = {PATH: `${process.env.PATH}:/usr/sbin:/sbin`, BENCH_PEERS: path.join(folder, 'node_modules', '.bin')}
    const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...unprivileged]
    const {status, error} = spawnSync('unshare', [...namespace, ...inside], {env, stdio: 'inherit'})
    if (error) throw new Error('--peers needs unshare and setpriv (util-linux), and ip (iproute2).')
    return status
  } finally {
    if (!kept) fs.rmSync(folder, {recursive: true, force: true})
  }
}
