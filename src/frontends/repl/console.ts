import {setTimeout as sleep} from 'node:timers/promises'
import type {Project} from '../../config/project.js'
import {DEFAULT_PREFERENCES, type Preferences, preferencesOf} from '../../config/repl-preferences.js'
import type {Settings} from '../../config/settings.js'
import {messageOf} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import {type Converse, oneAtATime} from './dialogs/prompter.js'
import {Keyboard} from './terminal/keyboard.js'
import {Screen} from './terminal/screen.js'
import type {Look} from './view/rows.js'
import {Scrollback} from './view/scrollback.js'
import {type Theme, themeNamed} from './view/theme.js'

/** A question waits for this long a pause in typing, so that keys meant for a message never answer it. */
const TYPING_PAUSE_MS = 1000

/** The terminal as the REPL has it: keys, screen, looks, and the lending of all three to a dialog. */
export class Console implements Look {
  readonly screen = new Screen(process.stdout)
  readonly keyboard: Keyboard
  readonly scrollback: Scrollback
  theme: Theme
  preferences: Preferences = DEFAULT_PREFERENCES
  /** When the last key went into a message that is not sent yet. */
  typedAt = Number.NEGATIVE_INFINITY
  /** What Ctrl+C does in a dialog. */
  onInterrupt: () => void = () => {}
  private followed?: Settings

  constructor(
    private readonly env: Env,
    verbose: boolean,
  ) {
    this.keyboard = new Keyboard(env)
    this.theme = this.preferredTheme()
    this.scrollback = new Scrollback({look: this, print: (rows) => this.screen.print(rows), verbose})
  }

  get width(): number {
    return this.screen.width
  }

  get height(): number {
    return this.screen.height
  }

  /** Takes up the project's preferences, if its settings have changed. */
  follow({settings}: Project): void {
    if (settings === this.followed) return
    this.followed = settings
    try {
      this.preferences = preferencesOf(settings)
      this.theme = this.preferredTheme()
    } catch (error) {
      this.scrollback.warn(messageOf(error))
    }
  }

  readonly converse: Converse = oneAtATime(async (signal, dialog, introduce) => {
    const {InquirerPrompter} = await import('./dialogs/inquirer-prompter.js')
    while (performance.now() - this.typedAt < TYPING_PAUSE_MS) await sleep(50, undefined, {signal})
    introduce?.()
    this.scrollback.makeRoom()
    const prompter = new InquirerPrompter(this, signal)
    const stopListening = this.keyboard.listen((key) =>
      key.name === 'ctrl+c' ? this.onInterrupt() : prompter.press(key),
    )
    try {
      return await this.screen.lend(() => dialog(prompter))
    } finally {
      stopListening()
      for (const key of prompter.unused ?? []) this.keyboard.deliver(key)
    }
  })

  close(): void {
    this.screen.close()
    this.keyboard.release()
  }

  private preferredTheme(): Theme {
    return themeNamed(this.env.NO_COLOR ? 'mono' : this.preferences.theme)
  }
}
