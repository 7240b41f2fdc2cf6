import type {Key} from '../terminal/keys.js'
import type {Draft} from './draft.js'
import type {History} from './history.js'

/** Brings earlier input into the draft: step by step, or by searching backwards as Ctrl+R does in a shell. */
export class Recall {
  search?: {query: string; found: boolean}
  /** The entry on show, and the draft that it displaced. */
  private browsing?: {index: number; displaced: string}

  constructor(
    private readonly draft: Draft,
    private readonly history: History,
  ) {}

  reset(): void {
    this.search = this.browsing = undefined
  }

  step(step: -1 | 1): void {
    const index = this.position() + step
    if (index >= 0 && index <= this.history.entries.length) this.show(index)
  }

  startSearch(): void {
    this.browsing = undefined
    this.search = {query: '', found: true}
  }

  /** False for a key that ends the search and should then have its usual effect. */
  pressInSearch({name, text}: Key): boolean {
    const query = this.search?.query ?? ''
    const newest = this.history.entries.length - 1
    if (text) this.find(query + text, Math.min(this.position(), newest))
    else if (name === 'backspace') this.find([...query].slice(0, -1).join(''), newest)
    else if (name === 'ctrl+r') this.find(query, this.position() - 1, this.draft.text)
    else {
      this.search = undefined
      if (!['escape', 'ctrl+g', 'ctrl+c'].includes(name)) return name === 'tab'
      this.show(newest + 1)
    }
    return true
  }

  private position(): number {
    return this.browsing?.index ?? this.history.entries.length
  }

  private find(query: string, from: number, except?: string): void {
    const wanted = query.toLowerCase()
    const index = this.history.entries.findLastIndex(
      (entry, position) => position <= from && entry !== except && entry.toLowerCase().includes(wanted),
    )
    this.search = {query, found: index >= 0}
    if (index >= 0) this.show(index)
  }

  private show(index: number): void {
    const displaced = this.browsing?.displaced ?? this.draft.text
    const entry = this.history.entries[index]
    this.browsing = entry === undefined ? undefined : {index, displaced}
    this.draft.set(entry ?? displaced)
  }
}
