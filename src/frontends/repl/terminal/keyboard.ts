import type {Env} from '../../../core/host.js'
import {type Key, KeyDecoder} from './keys.js'

type Listener = (key: Key) => void

const SHOW_CURSOR = '\x1b[?25h'
const ASK_CURSOR = '\x1b[6n'
const ANSWER_WAIT_MS = 1000
const BRACKETED_PASTE = {on: '\x1b[?2004h', off: '\x1b[?2004l'}

/** Asks for Shift+Enter as a key of its own, only where the request is known not to be misread. */
function extendedKeys(env: Env): {on: string; off: string} {
  if (env.TMUX || env.XTERM_VERSION) return {on: '\x1b[>4;1m', off: '\x1b[>4m'}
  const speaksKitty = /kitty|ghostty|foot|alacritty|wezterm|iterm/i.test(`${env.TERM} ${env.TERM_PROGRAM}`)
  return speaksKitty ? {on: '\x1b[>1u', off: '\x1b[<u'} : {on: '', off: ''}
}

/** The one reader of the terminal. It owns every mode that we set, and resets them however the process ends. */
export class Keyboard {
  private readonly listeners: Listener[] = []
  private readonly unheard: Key[] = []
  private claimed = false
  private onCursor?: (row: number) => void

  constructor(private readonly env: Env) {
    const decoder = new KeyDecoder((key) => this.deliver(key))
    process.on('exit', () => this.release())
    this.claim()
    process.stdin.setEncoding('utf8').on('data', (chunk: string) => decoder.push(chunk))
  }

  /** Takes all keys until the returned function is called. Keys typed before anyone listened go to the editor. */
  listen(listener: Listener, {typeAhead = false} = {}): () => void {
    this.listeners.push(listener)
    if (typeAhead) for (const key of this.unheard.splice(0)) listener(key)
    return () => void this.listeners.splice(this.listeners.indexOf(listener), 1)
  }

  /** How many rows are above the cursor; undefined if the terminal does not say. */
  locateCursor(): Promise<number | undefined> {
    return new Promise((resolve) => {
      this.onCursor = (row) => resolve(row - 1)
      setTimeout(() => resolve(undefined), ANSWER_WAIT_MS).unref()
      process.stdout.write(ASK_CURSOR)
    })
  }

  /** Stops the job as Ctrl+Z does in a shell, and returns when it is brought back. */
  suspend(): void {
    this.release()
    process.kill(0, 'SIGTSTP')
    this.claim()
  }

  /** Reads no key while another program has the terminal. */
  async lend<Result>(program: () => Promise<Result>): Promise<Result> {
    process.stdin.pause()
    this.release()
    try {
      return await program()
    } finally {
      this.claim()
      process.stdin.resume()
    }
  }

  release(): void {
    if (!this.claimed) return
    this.claimed = false
    process.stdout.write(BRACKETED_PASTE.off + extendedKeys(this.env).off + SHOW_CURSOR)
    process.stdin.setRawMode(false)
  }

  private claim(): void {
    this.claimed = true
    process.stdin.setRawMode(true)
    process.stdout.write(BRACKETED_PASTE.on + extendedKeys(this.env).on)
  }

  deliver(key: Key): void {
    const listener = this.listeners.at(-1)
    if (key.name === 'cursor') this.onCursor?.(Number(key.text))
    else if (listener) listener(key)
    else this.unheard.push(key)
  }
}
