import {spawn} from 'node:child_process'
import type {Env} from '../core/host.js'

/** Does nothing where there is no browser, so the caller prints the address too. */
export function openInBrowser(url: string, env: Env): void {
  const opener = env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open')
  spawn(opener, [url], {env, detached: true, stdio: 'ignore'})
    .on('error', () => {})
    .unref()
}
