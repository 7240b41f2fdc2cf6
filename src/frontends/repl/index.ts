import type {ReplOptions} from './options.js'

/** Resolves with the exit code. */
export async function runRepl(options: ReplOptions): Promise<number> {
  const canRedraw = process.stdin.isTTY && process.stdout.isTTY && options.setup.host.env.TERM !== 'dumb'
  if (canRedraw) return (await import('./interactive.js')).runInteractive(options)
  return (await import('./line-mode.js')).runLineMode(options)
}
