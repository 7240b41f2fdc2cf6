import type {Env} from '../../../core/host.js'
import {oneLine, printable} from '../../../core/text.js'

const TITLE = {save: '\x1b[22;0t', restore: '\x1b[23;0t'}

/** A semicolon would end a field of the sequence. */
const asField = (text: string): string => printable(oneLine(text, 120)).replaceAll(';', ',')

/** A desktop notification where the terminal is known to have one, and otherwise the bell. */
function alertFor(text: string, env: Env): string {
  const terminal = env.TMUX ? '' : `${env.TERM} ${env.TERM_PROGRAM}`
  if (/kitty/i.test(terminal)) return `\x1b]99;;${asField(text)}\x1b\\`
  return /iterm|wezterm|ghostty/i.test(terminal) ? `\x1b]9;${asField(text)}\x07` : '\x07'
}

/** Calls back a user who is looking elsewhere, through the window's title and alerts. */
export class Attention {
  private title?: string

  constructor(
    private readonly env: Env,
    private readonly isOn: () => boolean,
  ) {
    process.on('exit', () => this.close())
  }

  showTitle(text: string): void {
    if (!this.isOn() || text === this.title) return
    process.stdout.write(`${this.title === undefined ? TITLE.save : ''}\x1b]2;${asField(text)}\x1b\\`)
    this.title = text
  }

  alert(text: string): void {
    if (this.isOn()) process.stdout.write(alertFor(`cc: ${text}`, this.env))
  }

  /** A terminal that keeps no stack of titles is left with an empty one. */
  close(): void {
    if (this.title !== undefined) process.stdout.write(`\x1b]2;\x1b\\${TITLE.restore}`)
    this.title = undefined
  }
}
