import type {Env} from '../../../core/host.js'
import {runProcess} from '../../../platform/process.js'

const COPY_TIMEOUT_MS = 3000

function copiers(env: Env): string[][] {
  // Over SSH, a program here would fill the wrong machine's clipboard.
  if (env.SSH_TTY) return []
  return [
    ...(process.platform === 'darwin' ? [['pbcopy']] : []),
    ...(env.WAYLAND_DISPLAY ? [['wl-copy']] : []),
    ...(env.DISPLAY
      ? [
          ['xclip', '-selection', 'clipboard'],
          ['xsel', '--clipboard', '--input'],
        ]
      : []),
    ...(env.TMUX ? [['tmux', 'load-buffer', '-w', '-']] : []),
  ]
}

/** Copies with the system's program, else through the terminal. Returns what happened, for the user. */
export async function copyToClipboard(text: string, env: Env, hasTerminal: boolean): Promise<string> {
  for (const [program = '', ...args] of copiers(env)) {
    const options = {cwd: '/', env, input: text, timeoutMs: COPY_TIMEOUT_MS}
    const result = await runProcess(program, args, options).catch(() => undefined)
    if (result?.code === 0) return `Copied with ${program}.`
  }
  if (!hasTerminal) return 'Nothing was copied: there is no clipboard here. Use /export instead.'
  process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`)
  return 'Sent to the clipboard through the terminal (OSC 52), which some terminals ignore.'
}
