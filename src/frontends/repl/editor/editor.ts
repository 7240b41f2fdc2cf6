import type {Key} from '../terminal/keys.js'
import type {Frame} from '../terminal/screen.js'
import type {Theme} from '../view/theme.js'
import {Draft, MAX_DRAFT_LENGTH, TOO_LONG} from './draft.js'
import {Dropdown, type Suggest} from './dropdown.js'
import {EDITING_KEYS} from './editing-keys.js'
import type {History} from './history.js'
import {layOut, positionOnNextRow, textOfRow} from './layout.js'
import {Pastes} from './pastes.js'
import {Recall} from './recall.js'
import {Vim} from './vim.js'

const GUTTER = 2

export interface EditorParts {
  history: History
  suggest: Suggest
  width(): number
  usesVim(): boolean
  /** `afterTurn`: it must not steer the turn that is running. */
  onSubmit(text: string, how: {afterTurn: boolean}): void
  onChange(): void
  warn(text: string): void
}

/** The multi-line input: it routes each key to the search, the drop-down, vim or the draft. */
export class Editor {
  readonly draft = new Draft()
  readonly pastes = new Pastes()
  readonly dropdown: Dropdown
  readonly recall: Recall
  private readonly vim = new Vim(this.draft, (step) => this.moveRow(step))
  /** Where the visible rows began last time, so that they scroll only when the cursor leaves them. */
  private topPosition = 0

  constructor(private readonly parts: EditorParts) {
    this.dropdown = new Dropdown(this.draft, parts.suggest, parts.onChange)
    this.recall = new Recall(this.draft, parts.history)
  }

  get vimMode(): 'insert' | 'normal' | undefined {
    if (!this.parts.usesVim()) return undefined
    return this.vim.inserting ? 'insert' : 'normal'
  }

  setText(text: string): void {
    this.draft.set(text)
    this.dropdown.close()
    this.recall.reset()
    this.vim.inserting = true
  }

  /** The folded paste that the cursor is just behind. */
  get fold(): string | undefined {
    return this.pastes.foldBefore(this.draft.text, this.draft.cursor)
  }

  /** The draft with its pastes opened. */
  get message(): string {
    return this.pastes.unfolded(this.draft.text)
  }

  /** Whether Tab has a command or a path to complete, or a paste to open. */
  get isCompleting(): boolean {
    return (
      this.dropdown.isOpen ||
      this.fold !== undefined ||
      /^\/\S*$|@\S*$/.test(this.draft.text.slice(0, this.draft.cursor).slice(-1000))
    )
  }

  submit(how: {afterTurn: boolean}): void {
    const text = this.message.trimEnd()
    if (text === '') return
    this.setText('')
    this.parts.history.add(text)
    this.parts.onSubmit(text, how)
  }

  /** Whether Esc had something to close or leave here. */
  escape(): boolean {
    const wasUsed = this.dropdown.isOpen || (this.vimMode === 'insert' && this.draft.text !== '')
    this.dropdown.close()
    if (this.vimMode) this.vim.escape()
    return wasUsed
  }

  async press(key: Key): Promise<void> {
    const {name, text} = key
    const {fold, draft} = this
    if (fold && (name === 'tab' || name === 'backspace')) {
      draft.remember()
      draft.replace(draft.cursor - fold.length, draft.cursor, name === 'tab' ? this.pastes.unfolded(fold) : '')
    } else if (name === 'tab') await this.dropdown.complete()
    else if (name === 'enter') this.enter()
    else if (name === 'up' || name === 'ctrl+p') this.moveVertically(-1)
    else if (name === 'down' || name === 'ctrl+n') this.moveVertically(1)
    else if (name === 'ctrl+r') {
      this.dropdown.close()
      this.recall.startSearch()
    } else if (this.vimMode && /^alt\+.$/.test(name)) {
      // Esc and a quick key after it arrive as one.
      this.escape()
      this.type(name.slice(-1))
    } else {
      const before = this.draft.text
      // A terminal without bracketed paste types a dragged file's path in one go.
      if (name === 'text') this.pastes.noteDragged(text)
      if (name === 'paste') this.insert(text, () => this.pastes.add(text))
      else if (name === 'text') this.type(text)
      else EDITING_KEYS.get(name)?.(this.draft)
      if (this.draft.text === before || this.vimMode === 'normal' || name === 'paste') this.dropdown.close()
      else this.dropdown.update()
    }
  }

  /** The rows around the cursor, and whether there are more above or below them. */
  view(theme: Theme, height: number): Frame & {moreAbove: boolean; moreBelow: boolean} {
    const {rows, cursor} = layOut(this.draft, this.parts.width() - GUTTER)
    const wanted = rows.findIndex((cells) => (cells[0]?.position ?? 0) >= this.topPosition)
    const top = Math.max(0, cursor.row - height + 1, Math.min(wanted, cursor.row, rows.length - height))
    this.topPosition = rows[top]?.[0]?.position ?? 0
    const gutter = (index: number): string => (index === 0 ? theme.accent('❯ ') : '  ')
    return {
      rows: rows.slice(top, top + height).map((cells, index) => gutter(index) + textOfRow(cells)),
      cursor: {row: cursor.row - top, column: cursor.column + GUTTER},
      moreAbove: this.topPosition > 0,
      moreBelow: top + height < rows.length,
    }
  }

  private type(text: string): void {
    let rest = text
    while (rest !== '' && this.vimMode === 'normal') {
      const character = String.fromCodePoint(rest.codePointAt(0) ?? 0)
      rest = rest.slice(character.length)
      this.vim.press(character)
    }
    if (rest !== '') this.insert(rest)
  }

  /** `shown` gives what stands for the text in the draft. */
  insert(text: string, shown = (): string => text): void {
    if (this.message.length + text.length > MAX_DRAFT_LENGTH) {
      this.parts.warn(TOO_LONG)
      return
    }
    if (/\s/.test(text) && !this.vimMode) this.draft.remember()
    this.draft.insert(shown())
  }

  private moveVertically(step: -1 | 1): void {
    if (this.dropdown.isOpen) this.dropdown.move(step)
    else this.moveRow(step)
  }

  private moveRow(step: -1 | 1): void {
    const position = positionOnNextRow(this.draft, this.parts.width() - GUTTER, step)
    this.dropdown.close()
    if (position === undefined) this.recall.step(step)
    else this.draft.cursor = position
  }

  private enter(): void {
    const {draft} = this
    if (draft.text[draft.cursor - 1] === '\\') draft.replace(draft.cursor - 1, draft.cursor, '\n')
    else if (this.dropdown.enter()) this.submit({afterTurn: false})
  }
}
