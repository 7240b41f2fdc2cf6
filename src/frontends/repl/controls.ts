import {messageOf} from '../../core/errors.js'
import type {Mode} from '../../core/permissions.js'
import type {Conversation} from '../../engine/conversation.js'
import {shellsOf} from '../../features/shell/index.js'
import type {FrameParts} from './frame.js'
import type {Key} from './terminal/keys.js'

/** How long the first of two presses counts. */
const SECOND_PRESS_MS = {escape: 800, 'ctrl+c': 2000}
const CYCLED_MODES: Mode[] = ['default', 'acceptEdits', 'workspace', 'plan']

/** What each key does: the REPL's own keys first, and the rest in the editor. */
export class Controls {
  /** Says what a second press would do. */
  flash?: string
  private armed?: {name: string; timer: NodeJS.Timeout}
  private readonly modes: Mode[]
  private handled = Promise.resolve()

  constructor(
    private readonly parts: Pick<FrameParts, 'console' | 'editor' | 'worker'>,
    private readonly conversation: Conversation,
    private readonly exit: () => void,
  ) {
    // Bypass is never reached by accident: only a run that began in it comes back to it.
    this.modes = [...new Set([...CYCLED_MODES, conversation.mode])]
  }

  /** A completion takes a moment, and the keys after it wait their turn. */
  press(key: Key): void {
    // The keys behind it are the transcript's, so it cannot wait its turn.
    if (key.name === 'ctrl+o') return void this.parts.console.showTranscript()
    this.handled = this.handled.then(async () => {
      await this.handle(key)
      this.parts.console.screen.refresh()
    })
  }

  private async handle(key: Key): Promise<void> {
    const {console, editor, worker} = this.parts
    const {name} = key
    const isSecond = this.armed?.name === name
    this.disarm()
    if (editor.recall.search && editor.recall.pressInSearch(key)) return
    const isEmpty = editor.draft.text === ''
    if (name === 'ctrl+c') this.interrupt(isSecond)
    else if (name === 'escape') this.escape(isSecond)
    else if (name === 'ctrl+d' && isEmpty && !worker.current) this.exit()
    else if (name === 'shift+tab') this.cycleMode()
    else if (name === 'ctrl+l') console.screen.clear()
    else if (name === 'ctrl+b' && this.conversation.use(shellsOf).moveToBackground()) return
    else if (name === 'tab' && worker.current && !isEmpty && !editor.isCompleting) editor.submit({afterTurn: true})
    else if (name === 'ctrl+g' || name === 'ctrl+v')
      await this.takeFromOutside(name).catch((error) => console.scrollback.warn(messageOf(error)))
    else if (name === 'ctrl+z') await console.screen.handOver(() => console.keyboard.suspend())
    else if (name === 'up' && isEmpty && worker.queue.length > 0) editor.setText(worker.takeBack() ?? '')
    else {
      await editor.press(key)
      // An Enter that sends nothing counts as typing, so that a run of them cannot reach a question.
      const isSent = name === 'enter' && !isEmpty && editor.draft.text === ''
      console.typedAt = isSent ? Number.NEGATIVE_INFINITY : performance.now()
    }
  }

  /** Ctrl+G has the draft written in $EDITOR, and Ctrl+V adds the clipboard's image to it. */
  private async takeFromOutside(key: 'ctrl+g' | 'ctrl+v'): Promise<void> {
    const {console, editor} = this.parts
    const {host, workspace} = this.conversation.project
    const {editOutside, saveClipboardImage} = await import('./editor/outside.js')
    if (key === 'ctrl+g')
      editor.setText(await console.handOver(() => editOutside(editor.message, host.env, workspace.cwd)))
    else editor.insert(`${editor.pastes.addImage(await saveClipboardImage(host.env))} `)
  }

  private interrupt(isSecond: boolean): void {
    const {editor, worker} = this.parts
    const isWorking = worker.current !== undefined && !worker.current.controller.signal.aborted
    if (editor.draft.text !== '') {
      editor.setText('')
      if (isWorking) return
    } else if (isWorking) {
      // Unlike Esc, it stops everything. What was queued is still in the history.
      worker.stopAll()
    } else if (isSecond) return void this.exit()
    this.arm('ctrl+c', 'Press Ctrl+C again to exit')
  }

  private escape(isSecond: boolean): void {
    const {editor, worker} = this.parts
    if (editor.escape()) return
    if (worker.current) worker.stop()
    else if (editor.draft.text === '') {
      if (isSecond) worker.add('/rewind')
      else this.arm('escape')
    } else if (isSecond) editor.setText('')
    else if (!editor.vimMode) this.arm('escape', 'Press Esc again to clear')
  }

  private cycleMode(): void {
    const {conversation} = this
    conversation.setMode(this.modes[(this.modes.indexOf(conversation.mode) + 1) % this.modes.length] ?? 'default')
    if (!this.parts.console.preferences.statusLine) this.flash = `Mode: ${conversation.mode}`
  }

  private arm(name: keyof typeof SECOND_PRESS_MS, flash?: string): void {
    const expire = (): void => {
      this.disarm()
      this.parts.console.screen.refresh()
    }
    this.armed = {name, timer: setTimeout(expire, SECOND_PRESS_MS[name])}
    this.flash = flash
  }

  private disarm(): void {
    clearTimeout(this.armed?.timer)
    this.armed = this.flash = undefined
  }
}
