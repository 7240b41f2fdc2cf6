import type {Key} from './terminal/keys.js'
import {fit, withoutStyle} from './terminal/width.js'
import {markedRows} from './view/changed-words.js'
import {clean} from './view/clean.js'
import type {Look} from './view/rows.js'

const CLOSING_KEYS = ['q', 'escape', 'ctrl+o', 'ctrl+c']

/** Scrolls and searches rows that fill the window. It begins at the end, and follows new rows while it is there. */
export class Pager {
  /** Undefined at the end. */
  private top?: number
  private query = ''
  private isTyping = false
  /** The row of the match that was last gone to. */
  private found?: number
  private isMissing = false

  constructor(
    private readonly look: Look & {height: number},
    private readonly content: () => string[],
  ) {}

  /** False once it is closed. */
  press({name, text}: Key): boolean {
    const keys = name === 'text' ? [...text] : [name]
    if (name === 'paste' && this.isTyping) this.query += text.replaceAll('\n', ' ')
    for (const key of keys)
      if (this.isTyping) this.type(key, name === 'text')
      else if (CLOSING_KEYS.includes(key)) return false
      else this.command(key)
    return true
  }

  rows(): string[] {
    const {theme, width} = this.look
    const all = this.content()
    const first = Math.min(this.top ?? this.lastTop, this.lastTop)
    const shown = all.slice(first, first + this.pageSize).map((row) => fit(this.withMatches(row), width))
    const place = `${Math.min(all.length, first + 1)}-${first + shown.length} of ${all.length}`
    const hint = this.isMissing ? `no match for "${clean(this.query)}"` : '↑↓ PgUp PgDn · / search · n N · q close'
    const bar = this.isTyping ? `/${clean(this.query)}` : theme.marked(` Transcript ${place} · ${hint} `)
    return [...shown, ...Array<string>(this.pageSize - shown.length).fill(''), fit(bar, width)]
  }

  private get pageSize(): number {
    return Math.max(1, this.look.height - 1)
  }

  private get lastTop(): number {
    return Math.max(0, this.content().length - this.pageSize)
  }

  private command(key: string): void {
    const {pageSize, lastTop} = this
    const moves: [string[], number][] = [
      [['up', 'k'], -1],
      [['down', 'j', 'enter'], 1],
      [['pageup', 'b', 'ctrl+b'], -pageSize],
      [['pagedown', ' ', 'ctrl+f'], pageSize],
      [['home', 'g'], -lastTop],
      [['end', 'G'], lastTop],
    ]
    const step = moves.find(([keys]) => keys.includes(key))?.[1]
    this.isMissing = false
    if (step !== undefined) this.scrollTo((this.top ?? lastTop) + step)
    else if (key === '/') [this.isTyping, this.query, this.found] = [true, '', undefined]
    else if (key === 'n' || key === 'N') this.search(key === 'n' ? 1 : -1)
  }

  private type(key: string, isText: boolean): void {
    if (isText) this.query += key
    else if (key === 'backspace') this.query = [...this.query].slice(0, -1).join('')
    else if (key === 'enter' || CLOSING_KEYS.includes(key)) {
      this.isTyping = false
      if (key === 'enter') this.search(1)
      else this.query = ''
    }
  }

  /** Goes on from the last match or the top of the window, and round the ends. */
  private search(step: 1 | -1): void {
    const all = this.content()
    const wanted = this.query.toLowerCase()
    const from = this.found ?? (this.top ?? this.lastTop) - 1
    for (let distance = 1; wanted !== '' && distance <= all.length; distance++) {
      const at = (from + step * distance + 2 * all.length) % all.length
      if (
        !withoutStyle(all[at] ?? '')
          .toLowerCase()
          .includes(wanted)
      )
        continue
      this.found = at
      this.scrollTo(at - (this.pageSize >> 2))
      return
    }
    this.isMissing = wanted !== ''
  }

  private scrollTo(row: number): void {
    this.top = row >= this.lastTop ? undefined : Math.max(0, row)
  }

  private withMatches(row: string): string {
    const plain = withoutStyle(row)
    const at = this.query === '' ? -1 : plain.toLowerCase().indexOf(this.query.toLowerCase())
    if (at < 0) return row
    return markedRows(plain, [[at, at + this.query.length]], Number.POSITIVE_INFINITY, this.look.theme).join('')
  }
}
