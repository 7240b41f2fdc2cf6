import {setTimeout as sleep} from 'node:timers/promises'
import type {Project} from '../../config/project.js'
import {DEFAULT_PREFERENCES, type Preferences, preferencesOf} from '../../config/repl-preferences.js'
import type {Settings} from '../../config/settings.js'
import {messageOf} from '../../core/errors.js'
import type {Env} from '../../core/host.js'
import {type Converse, oneAtATime} from './dialogs/prompter.js'
import {Pager} from './pager.js'
import {Attention} from './terminal/attention.js'
import {Keyboard} from './terminal/keyboard.js'
import type {Key} from './terminal/keys.js'
import {Screen} from './terminal/screen.js'
import type {Look} from './view/rows.js'
import {Scrollback} from './view/scrollback.js'
import {type Theme, themeNamed} from './view/theme.js'

/** How long after the last key in the editor a question may take the keyboard. */
const TYPING_PAUSE_MS = 1000
const POLL_MS = 50

/** The terminal as the REPL has it: keys, screen, looks, and the lending of all three to a dialog. */
export class Console implements Look {
  readonly screen = new Screen(process.stdout)
  readonly hasTranscript = true
  readonly keyboard: Keyboard
  readonly scrollback: Scrollback
  theme: Theme
  preferences: Preferences = DEFAULT_PREFERENCES
  readonly attention: Attention
  /** When the last key went into a message that was not sent. */
  typedAt = Number.NEGATIVE_INFINITY
  hasDraft: () => boolean = () => false
  /** `held` while a question waits for the user to finish with the editor. */
  question?: 'held' | 'open'
  /** Told whenever `question` changes. */
  onQuestion: () => void = () => {}
  private isLent = false
  /** What Ctrl+C does in a dialog. */
  onInterrupt: () => void = () => {}
  private followed?: Settings

  constructor(
    private readonly env: Env,
    verbose: boolean,
  ) {
    this.keyboard = new Keyboard(env)
    // xterm cuts rows off instead of wrapping them, so nothing has moved there.
    if (!env.XTERM_VERSION) this.screen.locateCursor = () => this.keyboard.locateCursor()
    this.attention = new Attention(env, () => this.preferences.notify)
    this.theme = this.preferredTheme()
    this.scrollback = new Scrollback({
      look: this,
      print: (...block) => this.screen.print(...block),
      hasFrame: true,
      verbose,
    })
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

  /** No key that was meant for the editor may answer a question, so a question never takes the place of a draft. */
  readonly converse: Converse = oneAtATime(async (signal, dialog, introduce) => {
    const {InquirerPrompter, TypedMessage} = await import('./dialogs/inquirer-prompter.js')
    try {
      for (let isFirst = true; ; isFirst = false) {
        await this.untilKeyboardIsFree(signal)
        if (isFirst) introduce?.()
        this.scrollback.makeRoom()
        this.setQuestion('open')
        const prompter = new InquirerPrompter(this, this.screen, signal)
        const press = (key: Key): void => {
          if (key.name === 'ctrl+c') this.onInterrupt()
          else if (key.name === 'ctrl+o') void this.showTranscript()
          else prompter.press(key)
        }
        try {
          return await this.withKeys(press, () =>
            this.screen.showDialog(
              () => prompter.frame(),
              () => dialog(prompter),
            ),
          )
        } catch (error) {
          if (!(error instanceof TypedMessage)) throw error
          this.typedAt = performance.now()
        } finally {
          for (const key of prompter.unused ?? []) this.keyboard.deliver(key)
        }
      }
    } finally {
      this.setQuestion(undefined)
    }
  })

  /** Shows the whole transcript until the user closes it. Work goes on meanwhile, and questions wait. */
  async showTranscript(): Promise<void> {
    const {transcript} = this.scrollback
    let drawn = {key: '', rows: [] as string[]}
    const pager = new Pager(this, () => {
      const key = `${transcript.revision} ${this.width}`
      if (key !== drawn.key) drawn = {key, rows: transcript.rows(this)}
      return drawn.rows
    })
    await this.screen.lendWindow(async (show) => {
      let shown = ''
      const draw = (): void => {
        const rows = pager.rows()
        if (rows.join() !== shown) show(rows)
        shown = rows.join()
      }
      const timer = setInterval(draw, 4 * POLL_MS)
      draw()
      // The keys after the closing one are the editor's, so it stops listening at once.
      await new Promise<void>((close) => {
        this.isLent = true
        const stopListening = this.keyboard.listen((key) => {
          if (pager.press(key)) return draw()
          stopListening()
          close()
        })
      })
      clearInterval(timer)
      this.isLent = false
    })
  }

  /** Gives the terminal to another program. Work goes on meanwhile, and questions wait. */
  async handOver<Result>(program: () => Promise<Result>): Promise<Result> {
    this.isLent = true
    try {
      return await this.screen.handOver(() => this.keyboard.lend(program))
    } finally {
      this.isLent = false
    }
  }

  close(): void {
    this.screen.close()
    this.keyboard.release()
    this.attention.close()
  }

  private async untilKeyboardIsFree(signal: AbortSignal): Promise<void> {
    while (this.isLent || this.hasDraft() || performance.now() - this.typedAt < TYPING_PAUSE_MS) {
      this.setQuestion('held')
      await sleep(POLL_MS, undefined, {signal})
    }
    signal.throwIfAborted()
  }

  private async withKeys<Result>(press: (key: Key) => void, work: () => Promise<Result>): Promise<Result> {
    const stopListening = this.keyboard.listen(press)
    return work().finally(stopListening)
  }

  private setQuestion(state: Console['question']): void {
    if (state === this.question) return
    this.question = state
    this.onQuestion()
  }

  private preferredTheme(): Theme {
    return themeNamed(this.env.NO_COLOR ? 'mono' : this.preferences.theme)
  }
}
