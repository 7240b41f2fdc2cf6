import {COMPACTIONS, type Entry, type Prefix} from '../../core/entries.js'
import {promptTokens} from '../../core/usage.js'
import {estimateText} from '../context/tokens.js'
import {History} from './history.js'

/** The entries from the start of a log to its last one. Past a damaged line, the line before stands in as parent. */
export function pathToLast(entries: readonly Entry[]): Entry[] {
  const positions = new Map(entries.map(({id}, index) => [id, index]))
  const path: Entry[] = []
  for (let index = entries.length - 1; index >= 0; ) {
    const entry = entries[index] as Entry
    path.push(entry)
    const parent = entry.parent === null ? -1 : (positions.get(entry.parent) ?? index)
    index = Math.min(parent, index - 1)
  }
  return path.reverse()
}

/** What one path through a log amounts to. */
export class Branch {
  readonly entries: Entry[] = []
  readonly state = new Map<string, unknown>()
  history = new History()
  /** Undefined when a new one must be stored before the next request. */
  prefix: Prefix | undefined
  /** The flags of the last prefix, which outlast it. */
  prefixFlags: Prefix['flags'] = {}
  prefixTokens = 0
  /** How far the provider's last count was above our estimate. */
  private undercount = 0

  constructor(entries: readonly Entry[] = []) {
    for (const entry of entries) this.add(entry)
  }

  get contextTokens(): number {
    return this.estimatedTokens + this.undercount
  }

  private get estimatedTokens(): number {
    return this.prefixTokens + this.history.estimatedTokens
  }

  add(entry: Entry): void {
    const last = this.entries.at(-1)
    // A lost line may have been a message that later thinking blocks are bound to.
    if (last && entry.parent !== last.id) this.prefix = undefined
    this.entries.push(entry)
    switch (entry.type) {
      case 'message':
        this.history.add(entry.message)
        break
      case 'prefix':
        this.prefix = entry.prefix
        this.prefixFlags = entry.prefix.flags
        this.prefixTokens = estimateText(entry.prefix.system + JSON.stringify(entry.prefix.tools))
        this.history = this.history.withoutThinking()
        break
      case 'compaction': {
        // What is left is taken to be underestimated by the same share, or the gain would be overstated.
        const share = this.undercount / Math.max(1, this.estimatedTokens)
        this.history = new History(entry.messages)
        this.prefix = undefined
        this.state.set(COMPACTIONS, Number(this.state.get(COMPACTIONS) ?? 0) + 1)
        this.undercount = Math.round(share * this.estimatedTokens)
        break
      }
      case 'usage':
        if (entry.subAgent === undefined)
          this.undercount = Math.max(0, promptTokens(entry.usage) - this.estimatedTokens)
        break
      case 'state':
        this.state.set(entry.key, entry.value)
        break
    }
  }
}
