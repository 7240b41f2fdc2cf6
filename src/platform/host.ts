import os from 'node:os'
import path from 'node:path'
import type {Env, Host} from '../core/host.js'
import {resolveLinks} from './files.js'
import {resolveTyped} from './paths.js'

export function describeHost(env: Env, packageRoot: string, version: string): Host {
  const home = resolveLinks(env.HOME || os.homedir())
  const place = (override: string | undefined, name: string): string =>
    resolveLinks(override ? resolveTyped(override, '.', home) : path.join(home, name))
  return {
    env,
    version,
    places: {
      home,
      ccHome: place(env.CC_HOME, '.cc'),
      claudeHome: place(env.CLAUDE_CONFIG_DIR, '.claude'),
      legacyHome: place(undefined, '.chainlesschain'),
      packageRoot,
    },
  }
}
