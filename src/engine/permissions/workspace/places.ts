import path from 'node:path'
import {ancestorsOf, isInside} from '../../../platform/paths.js'
import {nameSet} from '../name-set.js'
import type {JudgeContext, Policy} from '../policy.js'

/** Where compilers, headers, standard libraries and downloaded packages are kept. */
const TOOLCHAIN_FOLDERS = nameSet(
  `/usr/include /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/bin /usr/local/include /usr/local/lib /usr/local/share
   /usr/local/bin /usr/local/go /usr/local/Cellar /usr/local/cargo/registry /usr/local/rustup /opt/homebrew/Cellar
   /opt/homebrew/include /opt/hostedtoolcache /nix/store /Library/Developer /Library/Java /Applications/Xcode.app
   /etc/os-release /proc/cpuinfo /proc/meminfo /proc/version
   ~/.cargo/registry ~/.cargo/git/checkouts ~/.rustup/toolchains ~/go/pkg/mod ~/.m2/repository ~/.gradle/caches
   ~/.ivy2/cache ~/.nuget/packages ~/.nvm/versions ~/.pyenv/versions ~/.rbenv/versions ~/.asdf/installs
   ~/.sdkman/candidates ~/.local/share/mise/installs ~/.local/share/uv/python ~/.local/share/pnpm/store
   ~/.local/share/gem/ruby ~/.gem/ruby ~/.npm/_cacache ~/.npm/_npx ~/.bun/install/cache ~/.cache/pip ~/.cache/uv
   ~/.cache/yarn ~/.cache/go-build ~/.cache/node-gyp ~/.pub-cache/hosted ~/.cargo/env ~/.nvm/nvm.sh`,
)
/** Variables that move such a folder, each with the part of it that holds no settings. */
const TOOLCHAIN_VARIABLES = nameSet(
  `GOROOT GOMODCACHE GOPATH/pkg/mod CARGO_HOME/registry RUSTUP_HOME/toolchains JAVA_HOME VIRTUAL_ENV CONDA_PREFIX/lib
   CONDA_PREFIX/include`,
)
/** Folders that hold dependencies wherever they are. */
const DEPENDENCY_FOLDERS = nameSet('node_modules site-packages dist-packages')

export const isInRoots = (file: string, {workspace}: Policy): boolean =>
  workspace.roots.some((root) => isInside(root, file))

/** `file` has its links resolved. */
export function isToolchain(file: string, {home, env, disk}: Policy): boolean {
  if (file.split(path.sep).some((name) => DEPENDENCY_FOLDERS.has(name))) return true
  const moved = [...TOOLCHAIN_VARIABLES].flatMap((row) => {
    const [name = '', ...rest] = row.split('/')
    const folder = env[name] ?? ''
    return path.isAbsolute(folder) ? [path.join(folder, ...rest)] : []
  })
  return [...[...TOOLCHAIN_FOLDERS].map((folder) => folder.replace(/^~/, () => home)), ...moved]
    .map(disk.realPath)
    .some((folder) => isInside(folder, file) && !isInside(folder, disk.realPath(home)))
}

/** The first is the one that `mktemp` uses. */
export function temporaryFolders({env, disk, home}: Policy): string[] {
  const folders = [env.TMPDIR ?? '', '/tmp'].filter(path.isAbsolute).map(disk.realPath)
  return folders.filter((folder) => folder !== disk.realPath(home))
}

/** Whether a path in the temporary folder is new or this run's own, and not in a folder of someone else's. */
export function isOwnTemporary(file: string, {policy, made}: JudgeContext): boolean {
  const folders = temporaryFolders(policy)
  if (folders.includes(file) || isInRoots(file, policy) || !folders.some((folder) => isInside(folder, file)))
    return false
  const existing = ancestorsOf(file).filter(policy.disk.kindOf)
  const top = existing.findIndex((folder) => folders.includes(folder))
  return top >= 0 && existing.slice(0, top).every((place) => made?.has(place))
}

/**
 * Whether a path belongs to a Python environment that this run made, or is about to, anywhere in the temporary folder.
 * In a folder of someone else's, that allows reading it and no more.
 */
export function isInOwnEnvironment(file: string, {policy, made}: JudgeContext): boolean {
  const {disk} = policy
  const home = disk.realPath(policy.home)
  const holds = (folder: string): boolean => isInside(folder, file) && (!isInside(home, file) || isInside(home, folder))
  if (!temporaryFolders(policy).some(holds)) return false
  const activated = /^(.+)\/bin\/activate$/.exec(file)?.[1]
  if (activated !== undefined && !disk.kindOf(activated)) return true
  const existing = ancestorsOf(file).filter(disk.kindOf)
  const top = existing.findIndex((folder) => disk.kindOf(path.join(folder, 'pyvenv.cfg')))
  return top >= 0 && existing.slice(0, top + 1).every((place) => made?.has(place))
}
