import {execFileSync} from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {ROOT} from './world.mjs'

const npmSetting = (name) => execFileSync('npm', ['config', 'get', name], {encoding: 'utf8'}).trim()

/** npm alone learns where this machine gets its packages. */
export const NPM_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name)),
  ),
  ...Object.fromEntries(['registry', 'cache', 'userconfig'].map((name) => [`npm_config_${name}`, npmSetting(name)])),
}

export const SDK = '@anthropic-ai/claude-agent-sdk@0.3.358'

export function npm(world, args, cwd = world.dir) {
  return execFileSync('npm', args, {cwd, env: {...world.env, ...NPM_ENV}, encoding: 'utf8', stdio: 'pipe'})
}

/** Optional packages stay out: among them is Claude Code's own binary, which no test runs. */
export function install(world, packages) {
  world.write('package.json', {private: true})
  npm(world, ['install', '--omit=optional', '--ignore-scripts', '--no-audit', '--no-fund', ...packages])
}

/** The files that a commit would hold now, with nothing built or installed. */
export function copyOfThisTree(folder) {
  const options = {cwd: ROOT, encoding: 'utf8'}
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], options)
  for (const file of listed.split('\0').filter((name) => name && fs.existsSync(path.join(ROOT, name))))
    fs.cpSync(path.join(ROOT, file), path.join(folder, file))
  return folder
}
