import {oneLine} from '../../../core/text.js'
import type {Completion} from '../../../engine/commands/index.js'
import {fit, padTo, widthOf} from '../terminal/width.js'
import {clean} from '../view/clean.js'
import type {Theme} from '../view/theme.js'
import type {Draft} from './draft.js'

/** Replacements for the text from `from` up to the cursor. */
export interface Suggestions {
  from: number
  items: Completion[]
}

export type Suggest = (textBeforeCursor: string) => Promise<Suggestions | undefined>

/** The list of completions under the editor. */
export class Dropdown {
  private current?: Suggestions
  private index = 0
  private moved = false
  private request?: Promise<void>

  constructor(
    private readonly draft: Draft,
    private readonly suggest: Suggest,
    private readonly onChange: () => void,
  ) {}

  get isOpen(): boolean {
    return this.current !== undefined
  }

  close(): void {
    this.current = this.request = undefined
  }

  /** The old list stays until the new one is there, so that typing does not make it flicker. */
  update(): void {
    const request = this.suggest(this.draft.text.slice(0, this.draft.cursor))
      .catch(() => undefined)
      .then((found) => {
        if (this.request !== request) return
        this.current = found?.items.length ? found : undefined
        this.index = 0
        this.request = undefined
        this.onChange()
      })
    this.request = request
    this.moved = false
  }

  move(step: -1 | 1): void {
    const count = this.current?.items.length ?? 1
    this.index = (this.index + step + count) % count
    this.moved = true
  }

  /** Puts the selected item in the draft, asking for the list first if it is closed or out of date. */
  async complete(): Promise<void> {
    if (!this.current && !this.request) this.update()
    await this.request
    if (!this.current) return
    this.accept()
    this.update()
  }

  /** Enter takes an item that was moved to, or a command that begins with what is typed. True if the line is ready. */
  enter(): boolean {
    const value = this.current?.items[this.index]?.value
    if (value === undefined || this.request) return true
    const isCommandName = this.current?.from === 0 && value.startsWith('/')
    const typed = this.draft.text.toLowerCase()
    if (!this.moved && !(isCommandName && typed !== '/' && value.toLowerCase().startsWith(typed))) return true
    this.accept()
    return isCommandName
  }

  rows(theme: Theme, width: number, height: number): string[] {
    const items = this.current?.items ?? []
    const first = Math.max(0, Math.min(this.index - (height >> 1), items.length - height))
    const shown = items.slice(first, first + height)
    const labels = shown.map(({value}) => fit(clean(oneLine(value, 300)), width - 2))
    const column = Math.max(16, ...labels.map(widthOf)) + 2
    const rows = shown.map(({description = ''}, offset) => {
      const [label, detail] = [labels[offset] ?? '', clean(oneLine(description, 200))]
      const name = detail ? padTo(label, column) : label
      return first + offset === this.index ? theme.accent(`› ${name}${detail}`) : `  ${name}${theme.dim(detail)}`
    })
    return items.length > height ? [...rows, theme.dim(`  ${this.index + 1} of ${items.length}`)] : rows
  }

  private accept(): void {
    const {from = 0, items = []} = this.current ?? {}
    const value = items[this.index]?.value ?? ''
    this.draft.remember()
    this.draft.replace(from, this.draft.cursor, value.endsWith('/') ? value : `${value} `)
    this.close()
  }
}
